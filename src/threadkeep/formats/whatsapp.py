"""WhatsApp's "Export chat": plain text in the phone's language, with no ids and no time zone."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from threadkeep.formats.conversations import Conversation, Entry, LeftOut
from threadkeep.formats.files import File
from threadkeep.formats.people import Sender, tidy
from threadkeep.formats.times import NUMERIC_DATE, PERIODS, date_order

_MARK = "\u200e"  # iOS puts it before whatever the app wrote itself
_INVISIBLE = re.compile("[\ufeff\u200f\u202a-\u202e\u2066-\u2069]")
_CLOCK = r"\d{1,2}(?:[:.]| h )\d\d(?:[:.]\d\d)?"
_HALF_OF_DAY = r"(?:[^\S\n]?[^\W\d]{1,5}\.?(?:[^\S\n]?[mMμ]\.)?)?"
# Wider than the times that we can read, so that an unknown spelling is refused and not taken for more of a message.
_HEADER = re.compile(
    rf"^[{_MARK} \t]*\[?{_MARK}?(?P<time>{NUMERIC_DATE}[^\d\n\]]{{1,10}}{_CLOCK}"
    rf"(?:{_HALF_OF_DAY}|[^\S\n](?:{PERIODS}))|{_CLOCK}{_HALF_OF_DAY}, {NUMERIC_DATE})"
    r"(?:(?P<style>\]|:)(?: -)?| +[-–])(?: +|$)",
    re.MULTILINE,
)
_CLOCK_FIRST = re.compile(rf"\A({_CLOCK}{_HALF_OF_DAY}), ({NUMERIC_DATE})\Z")
_SENDER = re.compile(r"([^\n]{1,80}?):(?:\s|$)")
_QUOTE = re.compile('["“„«]')
_TITLE = re.compile(
    r"(?:WhatsApp[ -]Chat (?:with|mit|met|-)|(?:Chat|Conversa|Discussion) (?:de |do )?WhatsApp (?:con|com|avec))"
    r" (.+?)(?: ?\(\d+\))?(?:\.txt|\.zip)?",
    re.IGNORECASE,
)

_OMITTED = r"omitted|weggelassen|omitid[oa]|ocultad[oa]|omise?|absente?|omess[oa]|weggelaten|отсутствует"
_MEDIA = (
    r"image[nm]?|v[ií]d[eé]o|[aá]udio|sticker|gif|do[ck]umento?|contact card|video note|bild|figurinha|immagine"
    r"|afbeelding|изображение|видео|аудиофайл|стикер"
)
_FILE_NAME = r"[^\n]{1,200}\.\w{2,5}"
# What stands for a file. A caption may come before it (iOS) or on the next line (Android).
_ATTACHMENT = re.compile(
    rf"\A(?:{_FILE_NAME} (?:• [^\n]{{1,30}} )?)?{_MARK}?"
    rf"(?:<[^\W\d]{{2,20}} ?: {_FILE_NAME}>|(?:{_MEDIA}) (?:{_OMITTED}))$"
    rf"|\A{_MARK}?<(?:[^\W\d]+(?: [^\W\d]+){{1,4}}|[^\x00-\x7f]{{2,20}})>$"
    rf"|\A{_FILE_NAME} [(<](?:file attached|attached|Datei angehängt|archivo adjunto|arquivo anexado|fichier joint"
    rf"|file allegato|bestand bijgevoegd|файл добавлен|文件附件|附件檔案)[)>]$(?:\n{_FILE_NAME}\Z)?"
    rf"|{_MARK}(?:<[^<>\n]{{1,300}}>|(?:{_MEDIA}) (?:{_OMITTED})|\w{{2,4}}已(?:忽略|略去))\Z",
    re.IGNORECASE | re.MULTILINE,
)
_EDITED = re.compile(r"<[^<>\n]{0,40}(?:edit|bearbeitet|modifi|bewerkt|изменено|编辑|編輯)[^<>\n]{0,20}>\Z")
_DELETED = re.compile(
    r"(?:This message was deleted|You deleted this message|Diese Nachricht wurde gelöscht|Du hast diese Nachricht"
    r" gelöscht|Se eliminó este mensaje|Eliminaste este mensaje|Este mensaje fue eliminado|Mensagem apagada|E(?:st|ss)a"
    r" mensagem foi apagada|Você apagou esta mensagem|Ce message a été supprimé|Vous avez supprimé ce message|Questo"
    r" messaggio è stato eliminato|Hai eliminato questo messaggio|Dit bericht is verwijderd|Данное сообщение удалено"
    r"|[这此]条?消息已被?删除|[你您]已?删除了?[这此]条?消息)[.。]?"
)
_NOT_WORDS = re.compile(
    r"null\Z|(?:POLL|UMFRAGE|ENCUESTA|ENQUETE|SONDAGE|SONDAGGIO|PEILING) ?:\n"
    r"|[^\W\d]{2,15} ?: https://maps\.google\.com/\?q=\S+\Z"
    r"|(?i:live location shared|Live-Standort wird geteilt|Missed (?:group )?(?:voice|video) call"
    r"|Verpasster (?:Sprach|Video)anruf|(?:Video)?llamada (?:de voz )?perdida|Chamada de (?:voz|vídeo) perdida)\.?\Z"
)
_ENCRYPTION = re.compile(
    r"(?:Messages (?:and calls|to this|you send)|Nachrichten und Anrufe|Los mensajes y las llamadas|As mensagens e)"
    r".{0,60}(?:end-to-end|Ende-zu-Ende|extremo a extremo|ponta a ponta)"
)
_GROUP_EVENT = re.compile(
    r"\b(?:(?:created|changed|deleted) (?:the|this|their|group)|added|removed|joined using|left$|security code|pinned a"
    r"|(?:now|no longer) an admin|is a contact|disappearing messages|(?:voice|video) call|hinzugefügt|entfernt"
    r"|erstellt|geändert|verlassen|añadió|cambió|creó|adicionou|mudou|criou|a ajouté|a créé)\b|foursquare\.com/v/",
    re.IGNORECASE,
)


class _Line(NamedTuple):
    number: int
    time: str
    sender: str | None
    text: str


def recognise(head: str) -> bool:
    lines = _INVISIBLE.sub("", head).strip().split("\n", 20)[:20]
    return any(_HEADER.match(line) for line in lines)


def read(file: File) -> Iterator[Conversation]:
    lines = list(_lines(_INVISIBLE.sub("", file.text())))
    if not lines:
        raise file.invalid("line 1", "expected a line such as `31/12/2025, 23:59 - Name: text`")
    title = next((match[1] for part in reversed(file.path.parts) if (match := _TITLE.fullmatch(part))), None)
    # Where the app signs its own first line, the mark means a notice in any language. Elsewhere it also comes before
    # people's words.
    trust_mark = bool(lines[0].sender) and lines[0].text.startswith(_MARK)
    said = [(line, _words(line, trust_mark)) for line in lines]
    names = {line.sender for line, words in said if not isinstance(words, LeftOut) and words}
    me = next(iter(names - {title})) if len(names) == 2 and title in names else "You"
    entries = (
        words
        if isinstance(words, LeftOut)
        else Entry(f"line {line.number}", line.time, Sender(name=line.sender, me=line.sender == me), words)
        for line, words in said
    )
    order = date_order((line.time for line in lines), chronological=True)
    yield Conversation("whatsapp", file, entries, title or file.path.stem.strip("_"), date_order=order)


def _lines(text: str) -> Iterator[_Line]:
    headers = list(_HEADER.finditer(text))
    # A header in another phone's style was pasted into a message.
    styles = Counter(map(_style, headers)).most_common(1)
    headers = [header for header in headers if _style(header) == styles[0][0]]
    number, counted = 1, 0
    for index, header in enumerate(headers, 1):
        number, counted = number + text.count("\n", counted, header.start()), header.start()
        body = text[header.end() : headers[index].start() if index < len(headers) else None]
        body = "\n".join(line.rstrip() for line in body.strip().split("\n"))
        time, sender = header["time"].replace(_MARK, ""), _SENDER.match(body)
        time = f"{swapped[2]}, {swapped[1]}" if (swapped := _CLOCK_FIRST.match(time)) else time
        # A notice can quote a group's name, colon and all.
        if sender and not (_QUOTE.search(sender[1]) and _GROUP_EVENT.search(sender[1])):
            name = tidy(sender[1].replace(_MARK, ""))
            yield _Line(number, time, name.removeprefix("~ "), body[sender.end() :].lstrip())
        else:
            yield _Line(number, time, None, body)


def _style(header: re.Match[str]) -> tuple[str | None, bool]:
    return header["style"], bool(_CLOCK_FIRST.match(header["time"]))


def _words(line: _Line, trust_mark: bool) -> str | LeftOut:
    if line.sender is None:
        return LeftOut.NOTICE
    text = _EDITED.sub("", line.text).rstrip(f" {_MARK}")
    text, attachments = _ATTACHMENT.subn("", text)
    plain = text.replace(_MARK, "").strip()
    if _DELETED.fullmatch(plain):
        return LeftOut.DELETED
    if _NOT_WORDS.match(plain):
        return LeftOut.NO_TEXT
    marked = text.startswith(_MARK) and not attachments
    if _ENCRYPTION.match(plain) or (marked and (trust_mark or _GROUP_EVENT.search(plain))):
        return LeftOut.NOTICE
    return plain
