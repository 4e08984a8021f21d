// What the scripted user and the scripted model say.
import type { Language } from '../../src/core/values.ts';

const en = {
  locale: 'en-US',
  user: 'Sam',
  members: 'ann: backend, bob: checkout, cat: docs, dan: reviewer',
  cart: {
    task: 'Fix the cart total',
    progress: 'Found it: the total ignores quantities.',
    report:
      'total() added each price once, whatever the quantity. It now multiplies the two. I added a test for three of one item, and all tests pass.',
    summary: 'The total now counts quantities: three $5 items cost $15, not $5. A new test covers it.',
  },
  shipping: {
    task: 'Add free shipping',
    question: 'From what order total should shipping be free?',
    options: ['$50', '$100'] as const,
    report: 'Added shipping(total) in src/shipping.js, with a test. It is free from $50, and $4.90 below that.',
    finding:
      'src/shipping.js:4: an order of exactly $50 still pays shipping. The > should be >=, and no test covers it.',
    summary: 'Shipping is free from $50. The $4.90 rate below that is a guess, so check it.',
  },
  readme: {
    task: 'Write a README',
    report: 'Wrote README.md: what the project does, what it needs and how to run the tests.',
    summary: 'A short README says what the project does and how to test it.',
  },
  goal: 'Get the shop ready for launch',
  wrapUp: 'The cart total is fixed, large orders ship free, and there is a README. Check the $4.90 shipping rate.',
  improvised: {
    progress: 'Writing the request down.',
    report:
      'The model here is scripted, so I only wrote the request down. With npm run demo -- --live, a real model does the work.',
    summary:
      'The model here is scripted, so the request was only written down. With npm run demo -- --live, a real model does it.',
    talk: 'The model here is scripted, so this is my only answer. Try /team status, or npm run demo -- --live.',
    steps: ['First half (scripted)', 'Second half (scripted)', 'Review (scripted)'] as const,
  },
};

type Widened<T> = T extends string ? string : { [Key in keyof T]: Widened<T[Key]> };
export type Lines = Widened<typeof en>;

const zh: Lines = {
  locale: 'zh-CN',
  user: '小明',
  members: '小安：后端，小波：结算，小陈：文档，小丁：审查',
  cart: {
    task: '修复购物车总价',
    progress: '找到原因了：总价没有算上数量。',
    report: 'total() 对每件商品只加一次单价，没有乘以数量，现已修正。新增了同一商品买三件的测试，全部测试通过。',
    summary: '总价现在会算上数量：三件 $5 的商品是 $15，不再是 $5。已补充测试。',
  },
  shipping: {
    task: '增加满额包邮',
    question: '订单满多少包邮？',
    options: ['$50', '$100'],
    report: '在 src/shipping.js 中新增 shipping(total) 及测试：满 $50 包邮，不满则收 $4.90。',
    finding: 'src/shipping.js:4：恰好 $50 的订单仍会收运费。> 应为 >=，且没有测试覆盖。',
    summary: '订单满 $50 包邮。不满时的运费暂定 $4.90，请确认。',
  },
  readme: {
    task: '编写 README',
    report: '已写好 README.md：项目用途、运行环境，以及如何运行测试。',
    summary: '新增简短的 README，说明项目用途和测试方法。',
  },
  goal: '为商店上线做好准备',
  wrapUp: '总价已修复，满额包邮已加上，README 也写好了。请确认 $4.90 的运费。',
  improvised: {
    progress: '正在记录需求。',
    report: '这里的模型按脚本作答，所以我只记下了需求。运行 npm run demo -- --live，就会由真实模型来完成。',
    summary: '这里的模型按脚本作答，只记下了需求。运行 npm run demo -- --live，就会由真实模型来完成。',
    talk: '这里的模型按脚本作答，我只会说这一句。可以试试 /team status，或运行 npm run demo -- --live。',
    steps: ['前半部分（脚本）', '后半部分（脚本）', '审查（脚本）'],
  },
};

export const LINES: Record<Language, Lines> = { en, zh };
