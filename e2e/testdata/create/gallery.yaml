# Every kind of block, with short and long content, over the sample's workbook.
footer: Larkmere Instruments
source_notes: true
facts:
  revenue: {ref: P&L!D6, concept: revenue, period: Q3 2026, unit: currency}
  revenue_q2: {ref: P&L!C6, concept: revenue, period: Q2 2026}
  budget: {ref: P&L!E6, concept: budget revenue}
  margin: {ref: P&L!D17, concept: gross margin}
  margin_q2: {ref: P&L!C17, concept: gross margin}
  ebitda: {ref: P&L!D14, concept: EBITDA}
  cash: {ref: KPIs!D19, concept: closing cash}
  customers: {ref: KPIs!D5, concept: active customers}
  staff: {ref: KPIs!D9, concept: headcount}
  north: {ref: Regions!D6, concept: North America}
  europe: {ref: Regions!D7, concept: Europe}
  asia: {ref: Regions!D8, concept: Asia Pacific}
  latin: {ref: Regions!D9, concept: Latin America}
  growth: {growth: [revenue, revenue_q2]}
  ahead: {change: [revenue, budget]}
  widening: {change: [margin, margin_q2]}
  americas: {total: [north, latin]}
  europe_share: {share: [europe, revenue]}
  per_head: {ratio: [revenue, staff]}
  leader: {ranking: [europe, north, asia, latin]}
files:
  - path: board/Gallery.pptx
    slides:
      - {layout: title, title: Board meeting, subtitle: Results for Q3 2026}
      - title: Revenue grew {growth} in Q3 2026
        notes: Revenue for each employee was {per_head}.
        blocks:
          - &cards
            type: kpis
            items:
              - {label: Revenue, value: "{revenue}", note: "{ahead:$0k} above budget"}
              - {label: Gross margin, value: "{margin}", note: "Up {widening} on Q2"}
              - {label: EBITDA, value: "{ebitda:$0.00m}"}
              - {label: Closing cash, value: "{cash}"}
          - &short
            type: bullets
            items:
              - "{leader:name} is the largest region, at {leader}"
              - {text: "The Americas together brought {americas}", level: 2}
              - [{text: Europe, bold: true}, " was {europe_share:0%} of revenue"]
      - {layout: section, title: Regions, subtitle: Where the revenue came from}
      - title: Revenue by region
        blocks: [{type: table, from: "Regions!B6:D10"}]
      - title: The top 3 regions
        blocks:
          - type: columns
            left: [&bars {type: chart, chart: horizontal, title: "Revenue, Q3 2026", from: "Regions!D6:D10", sort: descending, top: 3}]
            right:
              - {type: heading, text: What we will do}
              - &steps {type: numbered, items: [Add a second calibration line, Appoint a distributor in Brazil, Review prices in Europe]}
      - title: Regions against budget
        blocks: [&columns {type: chart, chart: bar, title: "Revenue, Q3 2026", unit: $ thousands, from: "Regions!D6:E10"}]
      - title: The mix by quarter
        blocks:
          - type: columns
            left: [&stacked {type: chart, chart: stacked, title: Revenue by region, from: "Regions!B6:D10", format: $0m}]
            right:
              - &pie
                type: chart
                chart: pie
                title: Revenue, Q3 2026
                categories: [North America, Europe, Asia Pacific, Latin America]
                series: [{name: Revenue, values: [north, europe, asia, latin]}]
      - title: Margins have widened
        blocks:
          - &lines {type: chart, chart: line, title: Margins, from: "P&L!B17:D18", format: 0%}
          - {type: text, text: "Gross margin was {margin} in Q3, up from {margin_q2} in Q2."}
      - title: Profit and loss
        blocks: [&accounts {type: table, from: "P&L!B6:D18", format: "(#,##0)"}]
      - title: The new plant
        blocks: [&picture {type: picture, path: plant.png, title: The calibration hall, alt: A drawing of the hall}]
      - title: A title that runs on for a good deal longer than any slide's title should, and so needs more than one line to be read
        blocks:
          - type: kpis
            items:
              - {label: Revenue from all regions and all product lines, value: "{revenue:$#,##0}", note: Before the rebates that distributors may yet claim}
              - {label: Active customers, value: "{customers}"}
              - {label: Headcount, value: "{staff}"}
              - {label: Gross margin, value: "{margin}"}
              - {label: Closing cash, value: "{cash:$0.0 million}"}
              - {label: EBITDA, value: "{ebitda}"}
      - title: Matters arising
        blocks:
          - &long
            type: bullets
            items:
              - &line Orders are arriving faster than we can calibrate instruments, and lead times will lengthen through the winter unless we add capacity at one of the two plants
              - *line
              - {text: The supplier's quotation holds until the end of the year, level: 2}
              - {text: Delivery would follow in the spring, level: 3}
              - *line
              - *line
              - *line
              - *line
              - *line
              - *line
              - *line
              - *line
      - title: Risks
        blocks:
          - &risks
            type: table
            title: Principal risks
            header: [Risk, Owner, Response]
            rows:
              - &risk [Capacity, Operations, "A second calibration line is proposed, with overtime at both plants until it is running and a weekly review of the backlog"]
              - &brief [Currency, Finance, Forward contracts cover the coming year]
              - *risk
              - *brief
              - *risk
              - *brief
              - *risk
              - *brief
              - *risk
              - *brief
              - *risk
              - *brief
              - *risk
              - *brief
      - title: Text stays text
        blocks: [&awkward {type: text, text: "=SUM(A:A) <b>R&D</b> \"quoted\" **stars** ]]> {{braces}}"}]
  - path: board/Gallery.docx
    title: Board report
    subtitle: Results for Q3 2026
    blocks:
      - {type: heading, text: Summary}
      - *cards
      - {type: paragraph, text: ["Revenue was ", {text: "{revenue:$0.0 million}", bold: true, footnote: Unaudited.}, " in Q3, up from {revenue_q2:$0.0 million} in Q2."]}
      - *short
      - {type: heading, level: 2, text: Regions}
      - {type: table, title: Revenue by region, from: "Regions!B6:D10"}
      - *columns
      - *bars
      - *stacked
      - *pie
      - {type: heading, level: 3, text: Margins}
      - *lines
      - *accounts
      - {type: page_break}
      - {type: heading, level: 4, text: Next steps}
      - *steps
      - *picture
      - *long
      - *risks
      - *awkward
      - {type: note, text: All figures are unaudited.}
  - path: board/Summary.xlsx
    sheets:
      - name: Summary
        title: Revenue by region, Q3 2026
        note: $ thousands
        header: [Region, Revenue, Share]
        rows:
          - [North America, {fact: north}, {formula: =B4/B$8, format: 0%}]
          - [Europe, {fact: europe}, {formula: =B5/B$8, format: 0%}]
          - [Asia Pacific, {fact: asia}, {formula: =B6/B$8, format: 0%}]
          - [Latin America, {fact: latin}, {formula: =B7/B$8, format: 0%}]
          - {total: true, cells: [Total, {formula: =SUM(B4:B7), format: "#,##0"}, {formula: =SUM(C4:C7), format: 0%}]}
  - path: board/Plan.xlsx
    sheets:
      - name: Plan
        title: The second line
        header: ["", 2027]
        rows:
          - [Price of the line, {input: 1350000, format: "$#,##0", source: The supplier's quotation}]
          - [Yearly saving, {input: 450000, format: "$#,##0", estimate: true}]
          - [Years to pay back, {formula: =B4/B5, format: "0.0"}]
          - []
          - ["=SUM(A:A) <b>R&D</b> \"quoted\" **stars** ]]> {{braces}}"]
