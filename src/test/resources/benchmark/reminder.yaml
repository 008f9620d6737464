workflow: reminder
owner: sales
steps:
  - id: pause
    wait: 20d
  - id: remind
    to: quick
    http: POST /${run.id}/remind
