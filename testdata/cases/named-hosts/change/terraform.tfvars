hosts = ["oak", "ash", "elm", "yew", "fir"]
