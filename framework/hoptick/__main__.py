from hoptick.cli import main

main()
