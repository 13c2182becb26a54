"""Cards as they look, in HTML that needs no image."""

from collections.abc import Iterable

from markupsafe import Markup

from makao_sim.game.cards import JOKER_NAME, RED_JOKER, SUITS

_SYMBOLS = dict(zip(SUITS, "♠♥♦♣", strict=True))
STYLE = Markup("""
.cards { display: inline-flex; flex-wrap: wrap; gap: 3px; vertical-align: middle; }
.card {
  display: inline-flex; flex-direction: column; align-items: center; justify-content: center;
  box-sizing: border-box; width: 2em; height: 2.8em; border: 1px solid #8895a2; border-radius: 5px;
  color: #1f2933; background: #fff; font: 700 1em/1.1 Georgia, serif; white-space: nowrap;
}
.card.red { color: #b3261e; }
.card.marked { border: 2px solid #14493a; background: #d9f1e6; print-color-adjust: exact; }
""")
_SCOPED = STYLE.replace("\n.", "\n.makao .") + Markup("""
.makao table { width: auto; margin: 0.5em 0; table-layout: auto; }
.makao th, .makao td { text-align: left !important; vertical-align: middle; }
.makao img { max-width: 100%; height: auto; }
""")


def for_a_notebook(content: Markup) -> str:
    """Its style touches nothing else on the page, and its dollar signs start no formula."""
    wrapper = '<div class="makao tex2jax_ignore mathjax_ignore"><style>{}</style>{}</div>'
    return str(Markup(wrapper).format(_SCOPED, content))


def html_table(rows: Iterable[Iterable[str]], titles: Iterable[str] = ()) -> Markup:
    def row(cell: str, texts: Iterable[str]) -> Markup:
        return Markup("<tr>{}</tr>").format(Markup().join(map(Markup(cell).format, texts)))

    body = Markup().join(row("<td>{}</td>", each) for each in rows)
    head = row("<th>{}</th>", titles) if titles else ""
    return Markup("<table><thead>{}</thead><tbody>{}</tbody></table>").format(head, body)


def face(name: str, is_marked: bool = False) -> Markup:
    is_a_joker = name.startswith(JOKER_NAME)
    rank, suit = (JOKER_NAME, "★") if is_a_joker else (name[:-1], _SYMBOLS.get(name[-1:], ""))
    is_red = name == RED_JOKER or suit in ("♥", "♦")
    classes = "card" + (" red" if is_red else "") + (" marked" if is_marked else "")
    return Markup(
        '<span class="{}" role="img" aria-label="{}"><span>{}</span><span>{}\ufe0e</span></span>'
    ).format(classes, name, rank, suit)


def faces(names: Iterable[str], marked: Iterable[str] = ()) -> Markup:
    unmarked, drawn = [*marked], []
    for name in names:
        drawn.append(face(name, name in unmarked))
        if name in unmarked:
            unmarked.remove(name)  # Of two Jokers, one may be meant.
    return Markup('<span class="cards">{}</span>').format(Markup().join(drawn))
