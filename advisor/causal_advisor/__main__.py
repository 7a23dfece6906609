from causal_advisor.interfaces.cli import main

main()
