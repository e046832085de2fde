from tui_explorer.cli import main

main(prog_name="tui-explorer")
