workflow: hold
owner: sales
pool: wide
steps:
  - id: hold
    to: stalling
    http: POST /${run.id}/hold
