# `hisshi review`.
