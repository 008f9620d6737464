workflow: signup
owner: support
key: customer-${input.customer}
on-rejected: compensate
steps:
  - id: contact
    to: quick
    http: POST /${run.id}/${input.first}
    reference: ${result.id}
    undo:
      http: POST /${run.id}/undo-contact
  - id: charge
    to: quick
    approval: input.amount > 1000
    http: POST /${run.id}/${input.second}
    body:
      amount: ${input.amount}
    reference: ${result.id}
    undo:
      http: POST /${run.id}/undo-charge
