hosts = ["oak", "ash", "elm"]
