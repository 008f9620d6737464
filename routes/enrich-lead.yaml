# yaml-language-server: $schema=../config/workflow.schema.json
# Paid reads under a cost cap. Repeats count too, since a call that timed out may still be billed.
workflow: enrich-lead
description: Look up a company and its people at a paid data provider, and save the lead. Spends at most 2.00.
owner: sales-ops
input:
  type: object
  required: [domain, contacts]
  additionalProperties: false
  properties:
    domain: {type: string, format: hostname}
    contacts: {type: integer, minimum: 1, maximum: 50, description: How many people to find}
# The same company is paid for at most once a month.
key: ${input.domain.lowerAscii()}
key-window: 30d
# A call that would pass this is not made. The run keeps what it has, and sales-ops may extend the budget.
budget:
  cost: 2.00
steps:
  - id: company
    to: enrichment
    http: GET /companies
    query:
      domain: ${input.domain}
    cost: 0.10

  - id: people
    to: enrichment
    http: GET /people
    query:
      domain: ${input.domain}
      limit: ${input.contacts}
    result: ${response.body.results}
    cost: ${input.contacts * 0.15}

  - id: lead
    to: crm
    http: POST /leads
    body:
      domain: ${input.domain}
      employees: ${steps.company.employees}
      # A skipped step's result is null.
      contacts: "${steps.people == null ? [] : steps.people.map(person, person.email)}"
      externalId: ${op.id}
    reference: ${result.id}
    lookup:
      http: GET /leads
      query:
        externalId: ${op.id}
      matches: ${response.body.results}
      settle: 3s
    undo:
      http: DELETE /leads/${result.id}
output:
  lead: ${steps.lead.id}
