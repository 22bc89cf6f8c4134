import writeExcelFile, { type Row } from 'write-excel-file/node';

const DEPARTMENTS: [name: string, budget: number, spent: number][] = [
  ['Engineering', 420_000, 101_640],
  ['Production', 610_000, 163_480],
  ['Sales', 240_000, 55_200],
  ['Facilities', 130_000, 39_650],
];
const PURCHASES: [item: string, date: string, cost: number][] = [
  ['Workshop furniture', '2026-03-02', 5375],
  ['Optical test bench', '2026-06-15', 18_900],
  ['Delivery van', '2026-09-01', 34_250],
];
const MONEY = '$#,##0.00';

export function budget(): Promise<Buffer> {
  const total = (column: 1 | 2) => DEPARTMENTS.reduce((sum, department) => sum + department[column], 0);
  return writeExcelFile([
    {
      sheet: 'Budget 2026',
      columns: [{ width: 20 }, { width: 16 }, { width: 16 }, { width: 14 }],
      data: [
        header('Department', 'Annual budget', 'Spent in Q1', 'Share spent'),
        ...DEPARTMENTS.map((department) => departmentRow(...department)),
        departmentRow('Total', total(1), total(2), 'bold'),
      ],
    },
    {
      sheet: 'Equipment',
      columns: [{ width: 24 }, { width: 14 }, { width: 14 }],
      data: [
        header('Item', 'Planned for', 'Cost'),
        ...PURCHASES.map(([item, date, cost]) => [
          item,
          { value: new Date(date), format: 'yyyy-mm-dd' },
          { value: cost, format: MONEY },
        ]),
      ],
    },
  ]).toBuffer();
}

function header(...titles: string[]): Row {
  return titles.map((value) => ({ value, fontWeight: 'bold', textColor: '#FFFFFF', backgroundColor: '#1C4573' }));
}

function departmentRow(name: string, planned: number, spent: number, fontWeight?: 'bold'): Row {
  return [
    { value: name, fontWeight },
    { value: planned, format: MONEY, fontWeight },
    { value: spent, format: MONEY, fontWeight },
    { value: spent / planned, format: '0.0%', fontWeight },
  ];
}
