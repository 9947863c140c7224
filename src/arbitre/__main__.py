from arbitre.cli import main

main()
