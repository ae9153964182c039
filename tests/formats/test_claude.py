def said(uuid, sender, **fields):
    return {"uuid": uuid, "sender": sender, "created_at": "2026-03-01T10:00:00.5Z", **fields}


def test_blocks_come_before_the_flat_text(imported):
    blocks = [{"type": "text", "text": "One"}, {"type": "thinking", "thinking": "Hmm"}, {"type": "text", "text": "Two"}]
    messages = [
        said("a", "human", text="Count"),
        said("b", "assistant", text="One", content=blocks),
        said("c", "assistant", text="```\nThis block is not supported on your current device yet.\n```\n"),
        said("d", "assistant", content=[{"type": "tool_use"}]),
    ]
    result = imported([{"uuid": "c1", "chat_messages": messages}, {"uuid": "c2", "chat_messages": []}], user="ana")
    assert (result.groups, result.texts) == (["claude:ana:c1"], ["Count", "One\n\nTwo"])
    assert result.senders == ["ana", "claude:assistant"]
    assert result.left_out == {"messages without text": 1, "system prompts, tool calls and reasoning": 1}


def test_only_the_current_branch(imported):
    messages = [
        said("a", "human", text="Count", parent_message_uuid="0"),
        said("b", "assistant", text="Kept", parent_message_uuid="a"),
        said("c", "assistant", text="Retried", parent_message_uuid="a"),
    ]
    assert imported([{"chat_messages": messages, "current_leaf_message_uuid": "b"}]).texts == ["Count", "Kept"]
    assert imported([{"chat_messages": messages}]).texts == ["Count", "Retried"]
