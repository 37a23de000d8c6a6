-- Demo data, all made up. The week of Monday 2 March 2026, the week before, and a day on either side.
CREATE TABLE sales (sold_on date NOT NULL, product text NOT NULL, product_line text, region text, amount numeric NOT NULL);

INSERT INTO sales VALUES
  ('2026-02-22', 'Kettle', 'Kitchen', 'North', 9000),
  ('2026-02-23', 'Kettle', 'Kitchen', 'North', 400),
  ('2026-02-26', 'Desk lamp', 'Lighting', '华东', 500),
  ('2026-03-01', 'Hose', 'Garden', 'South', 100),
  ('2026-03-02', 'Kettle', 'Kitchen', 'North', 300.10),
  ('2026-03-03', 'Kettle', 'Kitchen', '华东', 200.20),
  ('2026-03-04', 'Toaster', 'Kitchen', 'North', 149.70),
  ('2026-03-05', 'Desk lamp', 'Lighting', '华东', 350),
  ('2026-03-06', 'Floor lamp', 'Lighting', 'South', 120),
  ('2026-03-07', 'Whisk', 'Kitchen', 'South', 50),
  ('2026-03-08', 'Bulb', 'Lighting', 'North', 30),
  ('2026-03-09', 'Kettle', 'Kitchen', 'North', 9000);
