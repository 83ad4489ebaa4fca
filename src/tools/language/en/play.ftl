# `hisshi play`.
