"""The public names that are imported on first use, by where each name is defined."""

_BY_MODULE = {
    "native.bits": "count",
    "native.masks": "members",
    "game.cards": "cards",
    "game.moves": "CALL_BLUFF DRAW STOP TAKE",
    "app.game": "Game",
    "game.state": "same_rank same_suit",
    "game.observation": "ACTIONS",
    "players.bases": "attacker card_counter casual chaos greedy neutral random reader simple "
    "suit_keeper tidy",
    "players.users.compiling": "strategy",
    "players.users.interpreted": "python_strategy",
    "players.toolkit": "best can_go_out chance cheat demand held is_legal longest_run name_suit "
    "next_seat pass_move pick take_only unseen",
    "app.api.results": "Comparison Result load",
    "app.api.tables": "card_names game_log move_log replay",
    "app.api.questions": "experiment",
    "app.api.environments": "aec_env single_env vector_env",
}
PUBLIC_NAMES = {name: module for module, names in _BY_MODULE.items() for name in names.split()}
