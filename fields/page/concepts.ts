// What labels mean, in English, German, French, Spanish, Italian, Dutch and Portuguese. The model learns from these
// meanings and not from the words, so what it learns in one language holds in the others.

/** Lower case, without accents, and with one space for each run of punctuation. */
export function folded(text: string): string {
  return text
    .replace(/n\.?\s?[°º]|[#№]/gi, ' no ')
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replaceAll('ß', 'ss')
    .replace(/(?<=\b\p{L})\.(?=\p{L}\b)/gu, '')
    .replace(/[^\p{L}\p{N}%@]+/gu, ' ')
    .trim();
}

export const squeezed = (text: string): string => folded(text).replaceAll(' ', '');

/** An underscore is a word's edge. Without one, a stem is also found inside a compound. */
const STEMS = {
  invoice:
    'invoice|_inv_|(?<!ab|be|ver)rechnung|_rg_|_re nr|factur|factuur|fattur|fatura|_bill_(?! to)|nota fiscal|_beleg|_document|_doc_',
  credit:
    'credit (?:note|memo|date|no_|number)|gutschrift|rechnungskorrektur|korrekturrechnung|stornorechnung|_avoir_|nota de credito|rectificativa|_abono_|nota di credito|creditnota|creditfactuur',
  receipt:
    'receipt|_rcpt|quittung|kassenbon|kassenzettel|_bon_(?! de)|_ticket|_recu_|_recibo|scontrino|ricevuta|kassabon|cash (?:sale|bill)',
  original:
    '_original (?:inv|doc|bill)|ursprung|_(?:zur?|sur|against|for|op|re) (?:la )?(?:rechnung|invoice|fact)|origine|rectificada|rectifica_|oorspronk|betreft|_bezug|_applie[sd]|_relat|referente',
  order: '_order|_po_|bestell|auftrag|commande|_pedido|_ordine|encomenda|orden de compra|inkooporder',
  number: '_no_|_nr_|_n_|_num_|_nro_|number|nummer|numero|_id_|[a-z]nr_',
  date: '_date|datum|_fecha|_data_|_dt_|_vom_|_du_|_le_$|_del_$|_den_$',
  issue: '_issue|ausstell|emission|_emis[es]|_emitid|expedicion|_dated_',
  due: '_due_|fallig|zahlungsziel|zahlbar|_bis_|echeance|limite|_avant_|vencimi?ento|scadenz|_entro_|verval|uiterlijk|pay(?:able)? (?:by|on|before)|_before_|_voor_$|antes del?_|_ate_$',
  delivery:
    'deliver|_delv_|_ship|liefer(?!ant)|leistungs(?:dat|zeit)|livraison|_livre|entrega|_envio|consegna|_lever(?!anc)|aflever|warenempf|_dispatch',
  period: '_period|zeitraum|check (?:in|out)|_valid|_expir|gultig',
  customer:
    'customer|_cust_|client|_buyer|bill(?:ed|ing)? (?:to|address)|sold to|invoice(?:d)? (?:to|address)|issued to|^_to_$|_attn|attention|credit to|_guest|kunde|(?<!ver)kaufer|(?:rechnungs|leistungs|^_)empfanger|rechnungs(?:adresse|anschrift)|rechnung an|auftraggeber|acheteur|destinata|factur(?:er|e|ar) a_|de facturation|comprador|_klant|debiteur|factuuradres|spett|adquirente|_exmo|intestat',
  addressee: '^_(?:to|an|aan|a|para)_$',
  supplier:
    'supplier|vendor|_seller|^_from_$|bill from|sold by|issued by|remit to|pay(?:able)? to|lieferant_|verkaufer|rechnungs(?:er)?steller|absender|fournisseur|vendeur|emetteur|proveedor|_emisor|fornitore|cedente|leverancier|fornecedor|emitente',
  name: '_name_|_nom_|_nombre_|_nome_|_naam_|_firma_|raison sociale|razon social',
  holder: 'kontoinhaber|kontoname|account (?:name|holder)|beneficia|titula|_tnv_|in favou?r of',
  total: 'total|totaal|summe|gesamt|endbetrag|rechnungsbe[ti]|factuurbedrag|_jumlah|_tot_',
  subtotal:
    '_sub ?tota|sous tota|zwischensumme|zwischentotal|positionssumme|warenwert|imponibile|base imponible|_subtot',
  grand: '_grand_|endbetrag|endsumme|_general_|_geral_|_final_|_rounded|_nett_',
  net: '_net_|netto|_ht_|hors tax|_excl|_exkl|_ex_|_ohne_|before tax|untaxed|_neto_|_sin_|_sem_|_s iva|esclus|iliquido|without|_wo_|_w o_',
  gross: '_gross_|brutto|_ttc_|_incl|_inkl|_inc_|_with (?:tax|vat|gst)|_con iva|_com iva|_c iva|_mit (?:mwst|ust)',
  tax: '_tax(?:es|e)?_(?!invoice)|_vat_|_[ghpqs]st_|_[cis]gst_|mwst|_ust_|steuer|_tva_|_iva_|impuesto|_impost[aeo]|_btw_|_igic_|_moms_',
  taxId:
    '(?:vat|tax|gst|btw|tva|ust|iva|mwst) ?(?:reg|id|no_|nr|num|intra)|_ustid|steuer ?(?:nr|nummer)|(?:no|numero) (?:de )?tva|_nif_|_cif_|_nipc_|_p ?iva_|partita iva|_abn_|_ein_|gstin|_uid_|_cnpj_|_rfc_|_contrib',
  register:
    '_siret|_siren|_rcs_|_hrb_|_hra_|_kvk_|handelsreg|amtsgericht|_co (?:reg|no)|company (?:reg|no)|_reg no|_capital|geschaftsf|_gln_|_ape_|_naf_|registered',
  base: '_base_|basis|taxable|grondslag|incidencia',
  payable:
    '(?:amount|balance|total) (?:due|payable)|to pay|zahlbetrag|zu zahlen|a payer|a regler|a pagar|da pagare|te betalen|te voldoen|a deduire|_payable',
  balance: '_balance|_solde|_saldo|restbetrag|restforderung|offener|_reste?_|outstanding|pendiente|openstaand',
  paid: '_paid|_payments?_$|_deposit|prepaid|anzahlung|bezahlt|erhalten|acompte|_paye_|_regle_|_pagado|_pagato|acconto|betaald|_pago_|anticipo|received|previous',
  cash: '_cash_|tender|_bar_|gegeben|especes|efectivo|contant|dinheiro|_visa_|master|_card_|_karte|_carte_|tarjeta|_tunai|_debit',
  change: '_change|ruckgeld|zuruck|_rendu|_cambio|_resto_|wisselgeld|_troco|_baki_',
  rounding: '_round|_rnd_|_adj|rundung|arrondi|redondeo|arrotond|afronding',
  discount:
    '_disc|rabatt|skonto|nachlass|abschla|_remise|_rem_|escompte|descuento|_dto_|_sconto|korting|desconto|_saving',
  withheld: 'retencion|_irpf|ritenuta|retencao|withh[eo]ld|_tds_|_retenue|einbehalt',
  charge:
    'shipping|freight|postage|handling|versand|_fracht|zuschla|_port_|_frais|_portes|spedizione|verzend|service charge|_tip_|_fee|expenses|disbursem|auslagen|gratuity|trinkgeld|_bollo',
  carried: 'ubertrag|carried|brought forward|a reporter|suma y sigue|_riporto|_transport_$',
  quantity:
    '_qty|quantit|_qte|_qta|_qtd|menge|anzahl|_anz_|cantidad|_cant_|quantidade|aantal|_hours_|_hrs_|_stunden_|_horas_|_heures_|_uren_|_ore_|_units_|_uds_|unidades|_pcs_|_quant_',
  unit: '^_(?:unit|unite|einheit|unidad|eenheid|uom|um|me)_$',
  price: 'price|preis|_prix|_pu_|precio|prezzo|_prijs|prijs_|preco|_rate_|unitai?r|unit cost|_each_|_tari[ef]|_cost_',
  amount: 'amount|_amt_|betrag|montant|_importe?_|_importo|bedrag|_valor|_value_|_wert_|_somme|_extended|_ext_',
  description:
    '_descri|_desc_|beschreibung|bezeichnung|_leistung_|designation|libelle|concepto|omschrijving|beschrijving|designacao|_items?_|_arti[ck][a-z]*_|_artigo|_produ[ckit]|_prodotto|_services?_|particulars|_details?_|_activity|prestation',
  code: '_code_|_codigo|_codice|_cod_|_sku_|_art nr|artikelnr|artikelnummer|_pos_|_gtin|_ean_|_hsn|_part no|_item no',
  percent: '%|satz_|_taux|aliquota|_taxa_',
  reference:
    '_ref|_rif_|zeichen|kenmerk|riferimento|booking|_contra[ct]|vertrag|_quot|angebot|_devis|_projec?k?t|_matter|_tracking|mandat',
  terms: '_terms|bedingung|conditions|condicion|condizioni|_days_|_tagen?_|_jours_|_dias_|_giorni_|_dagen_',
  bank: '_iban|_bic_|swift|bank|banque|_banc[oa]|_konto|_blz_|account|_compte|_cuenta|rekening|sort code|routing|sparkasse',
  phone: '_tel|phone|_fax|_mobil|_hp_|_call_|whatsapp',
  web: '@|_www_|_https?_|_e ?mail|_com_$',
  contact: '_contact|ansprechpartner|bearbeiter|salesperson|cashier|_served|_operator|commercial_',
  edition: '_version|_stand_|_rev_|_printed|gedruckt|_imprime',
  page: '_page_|_seite_|_pagina_|_blad_|_blatt_',
  salutation:
    '^_(?:(?:herrn?|frau|firma|familie|eheleute|mr|mrs|ms|monsieur|madame|sr|sra|sig|dhr|mevr)_(?:(?:und|and|et|y|en)_)?)+$',
  greeting:
    '_dear_|geehrte|_thank|_danke|_merci|gracias|_grazie|bedankt|obrigad|_welcome|_please_|_bitte_|_copy_|_grusse|regards|cordialement',
  legal:
    '_(?:gmbh|mbh|ag|kg|ohg|ug|gbr|ev|ltd|limited|llc|llp|lp|inc|incorporated|corp|corporation|company|co|plc|pty|pvt|sarl|sas|sasu|eurl|sa|sl|slu|srl|spa|snc|bv|nv|vof|lda|ltda|sdn|bhd|sb|s b|unipessoal|ab|oy|aps|enterprises?|trading)_',
  street:
    'strasse|str_|_street|_st_|_road|_rd_|_ave_|avenue|_blvd|boulevard|_lane|_drive|_way_|_suite|_floor|weg_|platz|allee|gasse|_rue_|_chemin|_place_|_route_|_calle|_avda|avenida|_plaza|_paseo|_via_|_viale|piazza|_corso|straat|laan_|plein|_rua_|_praca|_po box|postfach|postbus|_cedex|_jalan|_jln|_taman|_lot_|_level_|_park_|_add?ress|anschrift',
  country:
    '^_(?:deutschland|germany|france|united (?:states|kingdom)|usa|uk|espana|spain|italia|italy|nederland|netherlands|portugal|belgi[a-z]+|osterreich|schweiz|suisse|canada|australia|india)_$',
};

export type Concept = keyof typeof STEMS;

const PATTERNS = Object.entries(STEMS).map(
  ([concept, stems]) => [concept as Concept, new RegExp(stems.replaceAll('_', ' '))] as const,
);
const MOST_REMEMBERED = 20_000;
const remembered = new Map<string, Concept[]>();

export function conceptsOf(text: string): Concept[] {
  let concepts = remembered.get(text);
  if (!concepts) {
    const padded = ` ${folded(text)} `;
    concepts = /[\p{L}%]/u.test(padded)
      ? PATTERNS.flatMap(([concept, stems]) => (stems.test(padded) ? concept : []))
      : [];
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    remembered.set(text, concepts);
  }
  return concepts;
}

export const means = (text: string, ...wanted: Concept[]): boolean =>
  conceptsOf(text).some((concept) => wanted.includes(concept));
