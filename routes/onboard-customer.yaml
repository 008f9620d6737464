# yaml-language-server: $schema=../config/workflow.schema.json
# Four writes to four systems, each kept from happening twice by what its system offers.
workflow: onboard-customer
description: Add a new customer to the CRM, open their account, welcome them and record it.
owner: sales-ops
input:
  type: object
  required: [email, name, plan]
  additionalProperties: false
  properties:
    email: {type: string, format: email}
    name: {type: string, minLength: 1, maxLength: 200}
    plan: {enum: [starter, team, business]}
# One run for each customer, however often an agent asks, and under whatever id.
key: ${input.email.lowerAscii()}
steps:
  # The CRM takes no idempotency key. The contact carries op.id, so that Waybill can look for it after a lost reply.
  - id: contact
    to: crm
    http: POST /contacts
    body:
      email: ${input.email}
      name: ${input.name}
      externalId: ${op.id}
    reference: ${result.id}
    lookup:
      http: GET /contacts
      query:
        externalId: ${op.id}
      matches: ${response.body.results}
      # By then a write shows, or never will. A real CRM's search may need a minute.
      settle: 3s
    undo:
      http: DELETE /contacts/${result.id}

  # This API honours an Idempotency-Key (see the properties), so Waybill simply sends again.
  - id: account
    to: accounts
    http: POST /accounts
    body:
      owner: ${input.email}
      plan: ${input.plan}
      contact: ${steps.contact.id}
    reference: ${result.id}
    undo:
      http: DELETE /accounts/${result.id}

  # There is no on-rejected, so a refused address destroys no account: sales-ops is asked.
  # The sandbox refuses mail to gone.example.com.
  - id: welcome
    to: mail
    http: POST /emails
    body:
      to: ${input.email}
      subject: Welcome, ${input.name}
      text: Your account is ${steps.account.id}.
    undo: none

  # The row commits together with Waybill's marker, so it is inserted exactly once.
  - id: record
    to: customers
    sql: INSERT INTO onboardings (email, plan, contact, account) VALUES (:#email, :#plan, :#contact, :#account)
    params:
      email: ${input.email}
      plan: ${input.plan}
      contact: ${steps.contact.id}
      account: ${steps.account.id}
    undo: none
output:
  contact: ${steps.contact.id}
  account: ${steps.account.id}
