from donjon_tools.training.kernels_baseline import *  # noqa: F403
