from hlaska.main import run

run()
