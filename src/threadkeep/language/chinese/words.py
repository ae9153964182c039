"""Chinese words: how to find them, and which ones carry no subject."""

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002ebef"

STOP_WORDS = frozenset(
    """
    的 地 得 了 着 过 是 在 有 和 与 及 或 也 都 就 还 又 才 很 太 挺 更 最 不 没 把 被 给 让 对 向
    从 到 为 于 以 而 但 并 之 其 所 等
    吗 呢 吧 啊 呀 哦 嘛 啦 哈 嗯 呗 哇 个 些 这 那 哪 谁 啥 我 你 您 他 她 它 咱 们 会 能 要 来 去 说 一 上 下 里 中
    我们 你们 他们 她们 它们 咱们 自己 这个 那个 这些 那些 这样 那样 这里 那里 这边 那边 这么 那么
    这是 那是 哪个 哪些 哪里 哪儿
    什么 怎么 怎样 怎么样 为什么 如何 多少 是否 是不是 有没有 一个 一些 一下 一点 一种 就是
    还是 也是 都是 不是 没有 还有 可以 可能
    已经 因为 所以 但是 不过 而且 然后 如果 虽然 或者 以及 并且 关于 对于 的话 真的 非常 其实 请问 时候
    """.split()  # noqa: SIM905
)


def search_words(run: str) -> list[str]:
    """The words of a run of Han characters, with the shorter words inside the long ones."""
    import rjieba  # its dictionary takes a third of a second to load, which English chats never need

    words: list[str] = rjieba.cut_for_search(run)
    return words


def tagged_words(text: str) -> list[tuple[str, str]]:
    """Each word with its part of speech, in jieba's tags. Joined, the words give the text back."""
    import rjieba

    words: list[tuple[str, str]] = rjieba.tag(text.encode(errors="replace").decode())  # it refuses half a surrogate
    return words
