# Test data: these cases need the rows in demo.sql.
- name: reports Monday to Sunday against the week before
  input: { as_of: "2026-03-09" }
  expect:
    status: succeeded
    result:
      content: "Sales from 2026-03-02 to 2026-03-08: 1,200.00 (+20.0%)"
      data:
        by_product_line:
          - { name: Kitchen, amount: 700, change_percent: 75 }
          - { name: Lighting, amount: 500, change_percent: 0 }
          - { name: Garden, amount: 0, change_percent: -100 }
        by_region:
          [{ name: 华东, amount: 550.2 }, { name: North, amount: 479.8 }, { name: South, amount: 170 }]
        top_products:
          - { name: Kettle, amount: 500.3 }
          - { name: Desk lamp }
          - { name: Toaster, change_percent: null }
          - { name: Floor lamp }
          - { name: Whisk }
    effects: [{ capability: webhook.send, target: sales-webhook, performed: false }]
- name: on a Sunday, the week that ends that day is not over
  input: { as_of: "2026-03-15" }
  expect: { result: { data: { from: "2026-03-02", to: "2026-03-08" } } }
- name: a week with no sales says so
  input: { as_of: "2020-01-01" }
  expect:
    result:
      content: "Sales from 2019-12-23 to 2019-12-29: 0.00 (none the week before)"
      data: { top_products: [] }
