workflow: payout
owner: finance
subject: ${input.customer}
labels:
  customer: ${input.customer}
  region: eu
steps:
  - id: pay
    to: quick
    http: POST /${run.id}/pay
    reference: ${result.id}
