workflow: order
owner: sales
steps:
  - id: reserve
    to: quick
    http: POST /${run.id}/reserve
    body:
      amount: ${input.amount}
  - id: charge
    to: quick
    http: POST /${run.id}/charge
    body:
      amount: ${input.amount}
  - id: ship
    to: quick
    http: POST /${run.id}/ship
    body:
      amount: ${input.amount}
  - id: notify
    to: quick
    http: POST /${run.id}/notify
    body:
      amount: ${input.amount}
