from makao_sim.app.cli import main

main(prog_name="makao-sim")
