"""IR to outcomes: state, events, decisions, exploration, traces and rulings."""
