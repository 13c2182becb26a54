"""The public names that are imported on first use, by where each name is defined."""

_BY_MODULE = {
    "native.bits": "count",
    "native.masks": "members",
    "rules.cards": "cards",
    "rules.moves": "DRAW STOP TAKE",
    "simulation.game": "Game",
    "engine.state": "same_rank same_suit",
    "engine.observation": "ACTIONS",
    "strategies.bases": "greedy",
    "strategies.plugins.compiling": "strategy",
    "strategies.plugins.interpreted": "python_strategy",
    "strategies.toolkit": "best can_go_out chance cheat demand is_legal longest_run name_suit "
    "next_seat pass_move pick take_only unseen",
    "api.results": "Comparison Result load",
    "api.tables": "card_names compare game_log move_log replay",
    "api.questions": "experiment exploit hold sweep tournament train tune",
    "api.coaching": "advise review",
    "api.environments": "aec_env single_env vector_env",
}
PUBLIC_NAMES = {name: module for module, names in _BY_MODULE.items() for name in names.split()}
