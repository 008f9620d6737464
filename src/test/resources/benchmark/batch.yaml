workflow: batch
owner: sales
on-rejected: compensate
steps:
  - id: lines
    to: quick
    each: ${input.lines}
    http: POST /${run.id}/line-${item}
    undo:
      http: POST /${run.id}/undo-${item}
  - id: finish
    to: quick
    http: POST /${run.id}/${input.last}
