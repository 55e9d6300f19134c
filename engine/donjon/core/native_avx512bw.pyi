from donjon.core.native_baseline import *  # noqa: F403
