const font = 'Liberation Serif';

/** What each picture in fixtures/ shows. */
export const FIXTURES = {
  polish: { font, text: 'Najemca zobowiązuje się zwrócić klucze w ciągu pięciu dni od końca umowy.' },
  russian: { font, text: 'Покупатель оплачивает лицензию Microsoft в течение 30 дней после поставки.' },
  arabic: {
    font: 'Noto Naskh Arabic',
    text: 'يدفع المستأجر مبلغ 1500 ريال في اليوم الأول من كل شهر إلى حساب المالك في البنك، ويحتفظ بنسخة من هذا العقد.',
  },
  chinese: {
    font: 'WenQuanYi Micro Hei',
    text: '承租人应当在每月第一天支付租金，未经出租人同意，不得将房屋转租给他人。本合同自双方签字之日起生效。',
  },
  twoScripts: {
    font,
    text: 'The buyer shall pay for the goods within thirty days.\n\nПокупатель оплачивает товар в течение тридцати дней.\n\nThe seller shall deliver them to the port of Hamburg.',
  },
  turkish: {
    font,
    text: 'Kiracı, kira bedelini her ayın beşinci gününe kadar ödemekle yükümlüdür. Sözleşmede yapılacak değişiklikler yazılı olmadıkça geçerli değildir.',
  },
  greek: {
    font,
    text: 'Ο μισθωτής υποχρεούται να καταβάλλει το μίσθωμα την πρώτη ημέρα κάθε μήνα. Κάθε τροποποίηση της σύμβασης γίνεται μόνο εγγράφως και υπογράφεται από τα δύο μέρη.',
  },
  hebrew: {
    font,
    text: 'השוכר מתחייב לשלם את דמי השכירות ביום הראשון של כל חודש. כל שינוי בהסכם זה ייעשה בכתב בלבד ובחתימת שני הצדדים. השוכר ישמור על הדירה במצב תקין ויחזיר את המפתחות בתום תקופת השכירות. המשכיר רשאי לבקר בדירה לאחר תיאום מראש עם השוכר, ויתקן על חשבונו כל תקלה שנגרמה משימוש רגיל.',
  },
};
