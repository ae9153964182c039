"""Ways to reword a Chinese statement, with the same functions as for English."""

from random import Random

NAMES = ["小王", "李娜", "张强", "老陈", "阿美", "林岚", "周敏", "大伟"]
KIN = [
    "我妈",
    "我爸",
    "我姐",
    "我哥",
    "我弟弟",
    "我老婆",
    "我老公",
    "我同事",
    "我朋友",
    "室友",
    "我老板",
    "我儿子",
    "表妹",
    "邻居",
]
SETTINGS = [
    ["在公司", "在家", "出差时"],
    ["工作日", "周末"],
    ["夏天", "冬天"],
    ["早上", "晚上"],
    ["白天", "夜里"],
    ["手机上", "电脑上", "平板上"],
    ["工作上", "私下"],
    ["跟客户", "跟朋友", "跟家人"],
    ["长途的话", "短途的话"],
    ["前端项目", "后端项目"],
    ["平时", "放假的时候"],
]
UNASSERTED = [
    "如果{}，会怎么样？", "假设{}呢", "我梦见{}", "要是{}就好了", "翻译一下：{}", "小说里的主角说“{}”", "{}，开玩笑的",
    "别人以为{}，其实不是", "说不定哪天{}", "很多年前{}，那是过去的事了", "小时候{}",
]  # fmt: skip
OPENINGS = ["其实", "对了，", "顺便说一下，", "现在", "记一下，", "跟你说，", "最近", "说实话，", "更新一下："]


def retell(text: str, who: str) -> str | None:
    return who + text[1:] if text.startswith("我") and text[1] not in "们爸妈姐哥弟妹老儿女朋同室" else None


def about_another(text: str, random: Random) -> str | None:
    return retell(text, random.choice(KIN))


def about_both(earlier: str, later: str, random: Random) -> tuple[str | None, str | None, bool]:
    first, second = random.sample(random.choice([KIN, NAMES]), 2)
    is_same = random.random() < 0.6
    return retell(earlier, first), retell(later, first if is_same else second), is_same


def unasserted(text: str, random: Random) -> str:
    return random.choice(UNASSERTED).format(text)


def within(text: str, setting: str, random: Random) -> str:
    return random.choice([f"{setting}，{text}", setting + text, retell(text, f"我{setting}") or setting + text])


def join(first: str, second: str, random: Random) -> str:
    return first + random.choice(["。", "，", "，而且", "；"]) + second


def dress(text: str, random: Random) -> str:
    draw = random.random()
    if draw < 0.25:
        text = retell(text, random.choice(["用户", "", ""])) or text
    elif draw < 0.4:
        text = random.choice(OPENINGS) + text
    return text if text[-1] in "。？！”" else text + random.choices(["。", "", "！", "啊", "哈"], [10, 9, 1, 1, 1])[0]
