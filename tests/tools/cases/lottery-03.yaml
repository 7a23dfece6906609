model:
  objectives: {name: profit, unit: USD}
  variables:
    crop: {kind: decision, options: [Maize, Sorghum, Soybeans]}
    summer: {kind: chance, table: {Dry: 25%, Normal: 55%, Wet: 20%}}
    harvest:
      kind: utility
      value:
        - {when: {crop: Maize, summer: Dry}, value: -18000}
        - {when: {crop: Maize, summer: Normal}, value: 64000}
        - {when: {crop: Maize, summer: Wet}, value: 80000}
        - {when: {crop: Sorghum, summer: Dry}, value: 38000}
        - {when: {crop: Sorghum, summer: Normal}, value: 52000}
        - {when: {crop: Sorghum, summer: Wet}, value: 34000}
        - {when: {crop: Soybeans, summer: Dry}, value: 5000}
        - {when: {crop: Soybeans, summer: Normal}, value: 58000}
        - {when: {crop: Soybeans, summer: Wet}, value: 49000}
