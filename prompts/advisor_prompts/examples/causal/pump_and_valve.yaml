text: |
  The float switch starts the pump. The cellar stays dry exactly when the pump runs and the outlet is not frozen, or when the drain is open. Last night the drain was shut and the cellar stayed dry. Would it have stayed dry had the switch not tripped?
outline: Rules with no chances, an observed case, and a counterfactual.
reply:
  kind: draft
  problem:
    title: The cellar pump
    model:
      variables:
        switch: {kind: chance, label: switch tripped}
        frozen: {kind: chance, label: outlet frozen}
        drain: {kind: chance, label: drain open}
        pump: {kind: chance, label: pump running, holds_if: switch}
        dry: {kind: chance, label: cellar dry, holds_if: (pump and not frozen) or drain}
      assumptions:
        - {says: mechanisms, source: {kind: stated, quote: The cellar stays dry exactly when the pump runs}}
    questions: ["would(dry[switch=no]=yes | drain=no, dry=yes)"]
