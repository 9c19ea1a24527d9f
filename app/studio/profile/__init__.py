"""The profile window: figures, and the rows behind them."""
