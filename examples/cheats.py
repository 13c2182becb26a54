"""Two cheats who otherwise play as neutral. Try them with --set cheating=true."""

from makao_sim import cheat, count, members, neutral, strategy, take_only


@strategy
def last_card(me, table):
    """Plays as neutral, but lays its last card whether it fits or not."""
    if count(me.hand) == 1:
        for card in members(me.cheats):
            return cheat(card)
    return neutral(me, table)


@strategy
def short_take(me, table):
    """Plays as neutral, but takes none of the cards of a penalty that it cannot pass on."""
    if me.owed and not me.playable:
        return take_only(0)
    return neutral(me, table)
