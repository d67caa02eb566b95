"""The browser workbench.

The server (`server`, `routes`, `guards`, `bench`) holds no engine object. It hands each job to a `workers.Worker`, a
process that can be stopped, where a `desk.Desk` does it. The pages are in static/.
"""
