# The sample's report and deck, as a spec for package author.
footer: Larkmere Instruments  |  Confidential  |  An invented company
facts:
  revenue: {ref: P&L!D6, concept: revenue}
  revenue_q2: {ref: P&L!C6, concept: revenue}
  revenue_budget: {ref: P&L!E6, concept: revenue}
  revenue_ytd: {ref: P&L!G6, concept: revenue}
  costs: {ref: P&L!D7, concept: cost of sales}
  costs_q2: {ref: P&L!C7, concept: cost of sales}
  costs_budget: {ref: P&L!E7, concept: cost of sales}
  gross: {ref: P&L!D8, concept: gross profit}
  gross_q2: {ref: P&L!C8, concept: gross profit}
  gross_budget: {ref: P&L!E8, concept: gross profit}
  selling: {ref: P&L!D10, concept: sales and marketing}
  selling_q2: {ref: P&L!C10, concept: sales and marketing}
  selling_budget: {ref: P&L!E10, concept: sales and marketing}
  research: {ref: P&L!D11, concept: research and development}
  research_q2: {ref: P&L!C11, concept: research and development}
  research_budget: {ref: P&L!E11, concept: research and development}
  admin: {ref: P&L!D12, concept: general and administrative}
  admin_q2: {ref: P&L!C12, concept: general and administrative}
  admin_budget: {ref: P&L!E12, concept: general and administrative}
  expenses: {ref: P&L!D13, concept: total operating expenses}
  expenses_q2: {ref: P&L!C13, concept: total operating expenses}
  expenses_budget: {ref: P&L!E13, concept: total operating expenses}
  ebitda: {ref: P&L!D14, concept: EBITDA}
  ebitda_q2: {ref: P&L!C14, concept: EBITDA}
  ebitda_budget: {ref: P&L!E14, concept: EBITDA}
  margin: {ref: P&L!D17, concept: gross margin}
  margin_q2: {ref: P&L!C17, concept: gross margin}
  margin_budget: {ref: P&L!E17, concept: gross margin}
  ebitda_margin: {ref: P&L!D18, concept: EBITDA margin}
  ebitda_margin_q2: {ref: P&L!C18, concept: EBITDA margin}
  ebitda_margin_budget: {ref: P&L!E18, concept: EBITDA margin}

  north: {ref: Regions!D6, concept: North America}
  north_q2: {ref: Regions!C6, concept: North America}
  north_budget: {ref: Regions!E6, concept: North America}
  north_variance: {ref: Regions!F6, concept: North America variance}
  north_ytd: {ref: Regions!G6, concept: North America}
  europe: {ref: Regions!D7, concept: Europe}
  europe_q2: {ref: Regions!C7, concept: Europe}
  europe_budget: {ref: Regions!E7, concept: Europe}
  europe_variance: {ref: Regions!F7, concept: Europe variance}
  europe_ytd: {ref: Regions!G7, concept: Europe}
  asia: {ref: Regions!D8, concept: Asia Pacific}
  asia_q2: {ref: Regions!C8, concept: Asia Pacific}
  asia_budget: {ref: Regions!E8, concept: Asia Pacific}
  asia_variance: {ref: Regions!F8, concept: Asia Pacific variance}
  asia_ytd: {ref: Regions!G8, concept: Asia Pacific}
  asia_growth: {growth: [asia, asia_q2]}
  latin: {ref: Regions!D9, concept: Latin America}
  latin_q2: {ref: Regions!C9, concept: Latin America}
  latin_budget: {ref: Regions!E9, concept: Latin America}
  latin_variance: {ref: Regions!F9, concept: Latin America variance}
  latin_ytd: {ref: Regions!G9, concept: Latin America}
  all: {ref: Regions!D10, concept: total revenue}
  all_q2: {ref: Regions!C10, concept: total revenue}
  all_budget: {ref: Regions!E10, concept: total revenue}
  all_variance: {ref: Regions!F10, concept: total variance}
  all_ytd: {ref: Regions!G10, concept: total revenue}

  customers: {ref: KPIs!D5, concept: active customers}
  customers_q2: {ref: KPIs!C5, concept: active customers}
  won: {ref: KPIs!D6, concept: new customers}
  retention: {ref: KPIs!D7, concept: net revenue retention}
  retention_q2: {ref: KPIs!C7, concept: net revenue retention}
  backlog: {ref: KPIs!D8, concept: order backlog}
  backlog_q2: {ref: KPIs!C8, concept: order backlog}
  headcount: {ref: KPIs!D9, concept: headcount}
  on_time: {ref: KPIs!D10, concept: on-time delivery}
  cash_flow: {ref: KPIs!D16, concept: operating cash flow}
  cash_flow_q2: {ref: KPIs!C16, concept: operating cash flow}
  capital: {ref: KPIs!D17, concept: capital expenditure, unsigned: true}
  cash: {ref: KPIs!D19, concept: closing cash}
  cash_q2: {ref: KPIs!C19, concept: closing cash}

files:
  - path: Board report.docx
    title: Board report
    subtitle: Larkmere Instruments  |  Q3 2026
    blocks:
      - {type: heading, text: Summary}
      - type: paragraph
        text:
          - "The company had a strong third quarter. Revenue was "
          - {text: "{revenue:$0.0 million}", bold: true}
          - >-
            , up from {revenue_q2:$0.0 million} in Q2 and ahead of budget. Demand for the new range of flow sensors
            carried on through the summer, and costs stayed close to plan.
      - type: bullets
        items:
          - Gross margin rose to {margin}, from {margin_q2} in Q2.
          - - {text: EBITDA, footnote: "Earnings before interest, tax, depreciation and amortisation. All figures are unaudited."}
            - " was {ebitda:$0.00m}, against a budget of {ebitda_budget:$0.00m}."
          - Year-to-date revenue reached {revenue_ytd}.
          - Closing cash was {cash}.
      - {type: heading, text: Financial results}
      - type: paragraph
        text: >-
          Better yields and lower freight rates held cost of sales to {costs:$0.00m}. Total operating expenses were
          {expenses:$0.00m}. Research and development spending of {research:$0.00m} was below budget, because some
          engineering roles were filled late in the quarter.
      - type: table
        title: Profit and loss
        header: [$ thousands, Q3 2026 Actual, Q3 2026 Budget, Q2 2026 Actual]
        rows:
          - [Revenue, "{revenue}", "{revenue_budget}", "{revenue_q2}"]
          - [Cost of sales, "{costs}", "{costs_budget}", "{costs_q2}"]
          - {total: true, cells: [Gross profit, "{gross}", "{gross_budget}", "{gross_q2}"]}
          - [Operating expenses]
          - {indent: 1, cells: [Sales and marketing, "{selling}", "{selling_budget}", "{selling_q2}"]}
          - {indent: 1, cells: [Research and development, "{research}", "{research_budget}", "{research_q2}"]}
          - {indent: 1, cells: [General and administrative, "{admin}", "{admin_budget}", "{admin_q2}"]}
          - [Total operating expenses, "{expenses}", "{expenses_budget}", "{expenses_q2}"]
          - {total: true, cells: [EBITDA, "{ebitda}", "{ebitda_budget}", "{ebitda_q2}"]}
          - [Gross margin, "{margin}", "{margin_budget}", "{margin_q2}"]
          - [EBITDA margin, "{ebitda_margin}", "{ebitda_margin_budget}", "{ebitda_margin_q2}"]
      - {type: note, text: "Source: management accounts."}
      - {type: page_break}
      - {type: heading, text: Regions}
      - type: paragraph
        text: >-
          North America remains the largest region, with revenue of {north:$0.0 million}. Revenue in Europe was
          {europe:$0.0 million}, helped by orders from water utilities. Asia Pacific revenue grew {asia_growth} on Q2, to
          {asia:$0.0 million}. Latin America was {latin_variance} below budget after a distributor put off an order.
      - type: table
        title: Revenue by region, Q3 2026
        header: [$ thousands, Actual, Budget, Variance]
        rows:
          - [North America, "{north}", "{north_budget}", "{north_variance:(#,##0)}"]
          - [Europe, "{europe}", "{europe_budget}", "{europe_variance:(#,##0)}"]
          - [Asia Pacific, "{asia}", "{asia_budget}", "{asia_variance:(#,##0)}"]
          - [Latin America, "{latin}", "{latin_budget}", "{latin_variance:(#,##0)}"]
          - [Total, "{all}", "{all_budget}", "{all_variance:(#,##0)}"]
      - {type: note, text: Brackets mark a shortfall against budget.}
      - {type: heading, text: Customers and operations}
      - type: paragraph
        text: >-
          We won {won} new customers in Q3 and ended the quarter with {customers} active customers. Net revenue retention
          was {retention}, and the order backlog stood at {backlog:$0.0 million}. On-time delivery at the main plant
          improved to {on_time}. Headcount rose to {headcount}.
      - {type: heading, text: Cash}
      - type: paragraph
        text: >-
          Operating cash flow was {cash_flow:$0.00m}, compared with {cash_flow_q2:$0.00m} in Q2. Capital expenditure of
          {capital} went mostly on test equipment. The company met all of its loan covenants.
      - {type: heading, text: Outlook and decision}
      - type: paragraph
        text: >-
          Industry analysts put the market for industrial sensors of our kind at $2.4 billion. Orders are now arriving
          faster than we can calibrate instruments, and lead times will lengthen unless we add capacity.
      - type: paragraph
        text: [{text: The board is asked to approve, bold: true}, " a second calibration line, at a quoted price of $1.35 million."]

  - path: Board deck.pptx
    slides:
      - layout: title
        title: Q3 2026 board meeting
        subtitle: "Larkmere Instruments\nResults for the quarter ended 30 September 2026"
      - title: Q3 2026 at a glance
        blocks:
          - type: kpis
            items:
              - {label: Revenue, value: "{revenue}", note: "Budget {revenue_budget}"}
              - {label: Gross margin, value: "{margin}", note: "Budget {margin_budget}"}
              - {label: EBITDA, value: "{ebitda:$0.00m}", note: "Budget {ebitda_budget:$0.00m}"}
          - {type: heading, text: Ahead of budget on revenue and profit}
          - type: bullets
            items:
              - Asia Pacific grew fastest, with revenue {asia_variance:$0k} above budget
              - Total operating expenses of {expenses:$0.00m} were close to plan
              - Closing cash rose to {cash}, from {cash_q2} in Q2
        notes: "Lead with profit: the EBITDA margin was {ebitda_margin} in Q3."
      - title: Revenue by region
        blocks:
          - type: table
            header: ["Actual, $ thousands", Q2 2026, Q3 2026, Year to date]
            rows:
              - [North America, "{north_q2}", "{north}", "{north_ytd}"]
              - [Europe, "{europe_q2}", "{europe}", "{europe_ytd}"]
              - [Asia Pacific, "{asia_q2}", "{asia}", "{asia_ytd}"]
              - [Latin America, "{latin_q2}", "{latin}", "{latin_ytd}"]
              - [Total, "{all_q2}", "{all}", "{all_ytd}"]
          - type: bullets
            items:
              - Flow sensors sold well in Asia Pacific, where a new distributor is now trading
              - A large order in Latin America slipped into the next quarter
        notes: >-
          If asked about Latin America: revenue was {latin:$0k} against a budget of {latin_budget:$0k}. The delayed order
          has since been signed.
      - title: Regions against budget
        blocks:
          - type: chart
            title: Revenue, Q3 2026
            unit: $ thousands
            alt: Columns for each region. Revenue in Europe was {europe:$#,##0k} in Q3 2026.
            categories: [North America, Europe, Asia Pacific, Latin America]
            series:
              - {name: Actual, values: [north, europe, asia, latin]}
              - {name: Budget, values: [north_budget, europe_budget, asia_budget, latin_budget]}
      - title: Customers and capacity, Q3 2026
        blocks:
          - type: kpis
            items:
              - {label: Active customers, value: "{customers}", note: "Up from {customers_q2} in Q2"}
              - {label: Net revenue retention, value: "{retention}", note: "Up from {retention_q2} in Q2"}
              - {label: Order backlog, value: "{backlog}", note: "Up from {backlog_q2} in Q2"}
          - {type: heading, text: For decision}
          - type: bullets
            items:
              - Orders are arriving faster than we can calibrate instruments
              - Lead times will lengthen unless we add capacity
              - The board is asked to approve a second calibration line, quoted at $1.35m
        notes: The supplier's quotation holds until the end of the year.
