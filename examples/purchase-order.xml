<?xml version="1.0" encoding="UTF-8"?>
<PurchaseOrder number="PO-7731" orderDate="2026-02-18">
  <Buyer>
    <Name>Harborlight Instruments, Inc.</Name>
    <ShipTo>27 Quay Road, Suite 300, Dayton, OH 45402</ShipTo>
  </Buyer>
  <Supplier>
    <Name>Alder &amp; Finch Supply Co.</Name>
    <Address>418 Foundry Street, Columbus, OH 43215</Address>
  </Supplier>
  <Items currency="USD">
    <Item>
      <Description>Oak workbench, 180 cm</Description>
      <Quantity>4</Quantity>
      <UnitPrice>640.00</UnitPrice>
    </Item>
    <Item>
      <Description>Steel shelving unit</Description>
      <Quantity>10</Quantity>
      <UnitPrice>129.50</UnitPrice>
    </Item>
    <Item>
      <Description>LED task lamp</Description>
      <Quantity>12</Quantity>
      <UnitPrice>48.00</UnitPrice>
    </Item>
    <Item>
      <Description>Anti-fatigue floor mat</Description>
      <Quantity>8</Quantity>
      <UnitPrice>36.25</UnitPrice>
    </Item>
  </Items>
  <DeliverBy>2026-03-02</DeliverBy>
  <Terms>Please confirm this purchase order, and quote its number on all invoices and packages.</Terms>
  <ApprovedBy>Priya Raman</ApprovedBy>
</PurchaseOrder>
