"""Small made-up exports, in the shapes that each product writes."""

import json
from pathlib import Path

T0 = 1_710_412_200  # 2024-03-14 10:30 UTC


def save(path: Path, content) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def _node(parent, role, parts, second, content_type="text", **extra):
    content = {"content_type": content_type, "parts": parts}
    time = None if second is None else T0 + second
    message = {"author": {"role": role}, "create_time": time, "content": content, **extra}
    return {"parent": parent, "message": message}


def chatgpt():
    hidden = {"is_visually_hidden_from_conversation": True}
    photo = {"content_type": "image_asset_pointer", "asset_pointer": "file-1"}
    mapping = {
        "top": {"parent": None, "message": None},
        "rules": _node("top", "user", ["Be brief."], None, metadata=hidden),
        "ask": _node("rules", "user", [photo, "Which moss is this?"], 0, "multimodal_text"),
        "call": _node("ask", "assistant", ["search('moss')"], 1, recipient="web"),
        "result": _node("call", "tool", ["Ten results"], 2),
        "kept": _node("result", "assistant", ["Haircap.\ue200cite\ue202turn0\ue201"], None),
        "retry": _node("ask", "assistant", ["Perhaps sphagnum."], 9),
    }
    garden = {"id": "c1", "title": "Moss", "mapping": mapping, "current_node": "kept"}
    return [garden, {"id": "c2", "title": "Never started"}]


def _said(uuid, parent, sender, minute, **words):
    at = f"2024-03-14T10:{minute}:00Z"
    return {"uuid": uuid, "parent_message_uuid": parent, "sender": sender, "created_at": at} | words


def claude():
    blocks = [{"type": "thinking", "thinking": "Hmm."}, {"type": "text", "text": "Use rye."}]
    recipe = [{"file_name": "loaf.txt", "extracted_content": "500 g flour"}]
    root = "00000000-0000-4000-8000-000000000000"
    messages = [
        _said("a", root, "human", 30, text="Which flour?", attachments=recipe),
        _said("b", "a", "assistant", 31, text="Use spelt."),
        _said("c", "a", "assistant", 32, text="Hmm. Use rye.", content=blocks),
        _said("d", "c", "human", 33, text=" "),
    ]
    return [{"uuid": "k1", "name": "Bread", "chat_messages": messages}]


def slack_day():
    first = f"{T0}.000100"
    ask = "<@U2> is <https://wiki.test/a|the plan> in <#C1|ops> ok? R&amp;D &lt;3"
    return [
        {"type": "message", "subtype": "channel_join", "user": "U1", "ts": f"{T0}.000001"},
        {"type": "message", "user": "U1", "ts": first, "thread_ts": first, "text": ask},
        {
            "type": "message",
            "bot_id": "B1",
            "username": "ci",
            "ts": f"{T0 + 5}.000100",
            "text": "Built",
        },
    ]


def slack(folder: Path) -> Path:
    ines = {"id": "U1", "name": "ib", "tz": "Europe/Berlin", "profile": {"real_name": "Ines"}}
    save(folder / "users.json", [ines, {"id": "U2", "name": "teo"}])
    save(folder / "channels.json", [{"id": "C1", "name": "ops"}])
    save(folder / "ops/2024-03-14.json", slack_day())
    reply = {"type": "message", "user": "U3", "user_profile": {"real_name": "Guest"}, "text": "Yes"}
    reply |= {"ts": f"{T0 + 86_400}.000100", "thread_ts": f"{T0}.000100"}
    save(folder / "ops/2024-03-15.json", [reply])
    return folder


def telegram():
    base = {"type": "message", "date": "2024-03-14T13:30:00", "date_unixtime": str(T0)}
    ines = base | {"from": "Ines", "from_id": "user1"}
    messages = [
        ines | {"id": 1, "text": ["See ", {"type": "bold", "text": "this"}, "!"]},
        base | {"id": 2, "type": "service", "action": "pin_message", "text": ""},
        base | {"id": 3, "from": None, "from_id": "user9", "text": "Gone now"},
        ines | {"id": 4, "forwarded_from": "Harbour News", "text": "I have resigned."},
        ines | {"id": 5, "photo": "photos/1.jpg", "text": ""},
    ]
    return {"messages": messages, "name": "Rowing", "type": "private_group", "id": 77}


ANDROID = """\
3/4/24, 9:05\u202fPM - Messages and calls are end-to-end encrypted. Tap to learn more.
3/4/24, 9:06\u202fPM - Inés changed the group name from "Boat" to "Boat: 2024"
3/4/24, 9:07\u202fPM - Inés: Plan: meet at the café

bring oars
3/4/24, 9:08\u202fPM - Teo: ok
3/4/24, 9:08\u202fPM - Teo: ok
3/14/24, 12:01\u202fAM - Teo: <Media omitted>
3/14/24, 12:02\u202fAM - Teo: IMG-1.jpg (file attached)
the new hull
3/14/24, 12:03\u202fAM - Inés: You deleted this message
3/14/24, 12:04\u202fAM - Inés: Looks fast <This message was edited>
"""

IOS = """\
[14.03.24, 10:30:00] Boat: \u200eTeo created this group
\u200e[14.03.24, 10:30:05] Teo: \u200eimage omitted
\u200e[14.03.24, 10:30:09] Teo: the jetty \u200e<attached: 0001-PHOTO.jpg>
[14.03.24, 10:31:00] ~\u202fInés: He wrote:
1/2/24, 10:00 - Sam: pasted from another chat
"""

MBOX = """\
From ines@fernhill.test Sat Jan 01 00:00:00 2000
Message-ID: <1@fernhill.test>
From: =?utf-8?q?In=C3=A9s_Brandt?= <Ines@Fernhill.test>
To: teo@oakum.test
Subject: Lease
Date: Thu, 14 Mar 2024 10:30:00 +0100
Content-Type: text/plain; charset=iso-8859-1
Content-Transfer-Encoding: quoted-printable

The caf=E9 lease is signed.

>From April we pay less.
From then on it is fixed.

From teo@oakum.test Fri Mar 15 08:00:00 2024
Message-ID: <2@oakum.test>
References: <1@fernhill.test>
From: Marsh, Teo <teo@oakum.test>
Subject: Re: Lease
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/html

<style>p {}</style><p>Good &amp; done.</p>
<div>On Thu, 14 Mar 2024 at 10:30, Ines wrote:<blockquote>The lease is signed.</blockquote></div>
--b
Content-Type: text/plain
Content-Disposition: attachment; filename=terms.txt

Not his words.
--b--

From nobody Fri Mar 15 09:00:00 2024
Subject: No author

Who sent this?
"""
