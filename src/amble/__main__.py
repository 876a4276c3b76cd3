from amble.cli.app import main

main()
