# `hisshi mate` and `hisshi brinkmate`.
