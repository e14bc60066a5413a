from charmtray.cli import main

main()
