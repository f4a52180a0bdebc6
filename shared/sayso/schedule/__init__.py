"""Authors' jobs: `@assistant.job` and `ctx.later`."""
