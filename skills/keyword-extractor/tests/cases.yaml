# A model's wording varies, so these check only that an answer of the right shape comes back.
- name: takes keywords from Chinese
  input: { passage: 数据库迁移将在周五晚上进行，期间订单服务暂停。, count: "３" }
  expect: { status: succeeded, input: { count: 3 } }
