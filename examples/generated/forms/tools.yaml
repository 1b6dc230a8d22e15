# The tools of an MCP server, as `tools/list` gives them.
tools:
  - name: list_prices
    inputSchema: {type: object, properties: {}}
  - name: set_price
    inputSchema:
      type: object
      required: [price, setBy, note]
      properties:
        price: {type: number, minimum: 0, maximum: 1000, multipleOf: 0.01}
        setBy: {type: string, format: email, pattern: '^[a-z.]+@shop\.example$'}
        note: {type: string, nullable: true}
