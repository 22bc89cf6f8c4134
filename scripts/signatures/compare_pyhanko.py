"""Signs and changes PDFs with pyHanko, and prints its verdict on each beside docai's. Run it after `npm run build`."""

import datetime
import io
import json
import logging
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import pypdfium2
from asn1crypto import keys, x509
from cryptography import x509 as builder
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from pyhanko.pdf_utils import generic
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign import fields, signers, validation
from pyhanko_certvalidator import ValidationContext
from pyhanko_certvalidator.registry import SimpleCertificateStore

COMMAND = Path(__file__).parents[2] / "dist" / "cli" / "main.js"
NOW = datetime.datetime.now(datetime.UTC)
FORM = b"""%PDF-1.7
1 0 obj <</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[5 0 R 6 0 R]>>>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Annots[5 0 R 6 0 R]
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 46>> stream
BT /F 14 Tf 50 700 Td (The rent is 100.) Tj ET
endstream endobj
5 0 obj <</Type/Annot/Subtype/Widget/FT/Tx/T(Fee)/V(100)/Rect[50 600 200 620]/P 3 0 R>> endobj
6 0 obj <</Type/Annot/Subtype/Widget/FT/Tx/T(Start)/Rect[50 560 200 580]/P 3 0 R>> endobj
trailer <</Root 1 0 R>>
"""

Change = Callable[[IncrementalPdfFileWriter], object]


def make_signer(days_left: int) -> signers.SimpleSigner:
    key = ec.generate_private_key(ec.SECP256R1())
    name = builder.Name.from_rfc4514_string(f"CN=Signer with {days_left} days")
    end = NOW + datetime.timedelta(days_left)
    certificate = (
        builder.CertificateBuilder(name, name, key.public_key(), 1, end - datetime.timedelta(365), end)
        .add_extension(builder.KeyUsage(True, True, *[False] * 7), critical=True)
        .sign(key, hashes.SHA256())
    )
    der = serialization.Encoding.DER
    private = key.private_bytes(der, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    own = x509.Certificate.load(certificate.public_bytes(der))
    return signers.SimpleSigner(own, keys.PrivateKeyInfo.load(private), SimpleCertificateStore())


VALID, EXPIRED = make_signer(30), make_signer(-30)


def changed(pdf: bytes, change: Change) -> bytes:
    writer, out = IncrementalPdfFileWriter(io.BytesIO(pdf)), io.BytesIO()
    change(writer)
    writer.write(out)
    return out.getvalue()


def signed(pdf: bytes, field: str, allows: fields.MDPPerm | None = None, by: signers.Signer = VALID) -> bytes:
    writer = IncrementalPdfFileWriter(io.BytesIO(pdf))
    facts = signers.PdfSignatureMetadata(
        field, certify=allows is not None, docmdp_permissions=allows or fields.MDPPerm.FILL_FORMS
    )
    return signers.sign_pdf(writer, facts, by).getvalue()


def new_field(name: str, box: tuple[int, int, int, int], lock: fields.FieldMDPSpec | None = None) -> Change:
    return lambda writer: fields.append_signature_field(writer, fields.SigFieldSpec(name, box=box, field_mdp_spec=lock))


def fill(index: int) -> Change:
    def change(writer: IncrementalPdfFileWriter) -> None:
        field = writer.root["/AcroForm"]["/Fields"][index]
        field["/V"] = generic.TextStringObject("900")
        writer.update_container(field)

    return change


def comment(writer: IncrementalPdfFileWriter) -> None:
    note = generic.DictionaryObject.read_from_stream(
        io.BytesIO(b"<</Subtype/FreeText/Rect[50 650 300 690]/Contents(900)>>"), generic.TrailerReference(writer)
    )
    writer.register_annotation(writer.find_page_for_modification(0)[0], writer.add_object(note))


def paint(writer: IncrementalPdfFileWriter) -> None:
    writer.add_stream_to_page(0, writer.add_object(generic.StreamObject(stream_data=b"40 690 200 30 re f")))


def make_files() -> dict[str, bytes]:
    rebuilt = io.BytesIO()
    pypdfium2.PdfDocument(FORM).save(rebuilt)
    blank = changed(rebuilt.getvalue(), new_field("Seller", (300, 100, 500, 150)))
    form = changed(blank, new_field("Buyer", (50, 100, 250, 150)))
    lock = fields.FieldMDPSpec(fields.FieldMDPAction.INCLUDE, ["Start"])
    firsts = {
        "approved": signed(form, "Buyer"),
        "certified-2": signed(form, "Buyer", fields.MDPPerm.FILL_FORMS),
        "certified-3": signed(form, "Buyer", fields.MDPPerm.ANNOTATE),
        "locked": signed(changed(blank, new_field("Buyer", (50, 100, 250, 150), lock)), "Buyer"),
    }
    changes = {"open-field": fill(1), "set-field": fill(0), "comment": comment, "page": paint}
    files = {
        "expired": signed(signed(form, "Buyer", by=EXPIRED), "Seller"),
        "certified-1": signed(form, "Buyer", fields.MDPPerm.NO_CHANGES),
    }
    files["certified-1+open-field"] = changed(files["certified-1"], fill(1))
    for first, pdf in firsts.items():
        files[f"{first}+signed"] = signed(pdf, "Seller")
        witnessed = signed(changed(pdf, new_field("Witness", (50, 200, 250, 250))), "Witness")
        files[f"{first}+new-signature-field+signed"] = signed(witnessed, "Seller")
        for name, change in changes.items():
            files[f"{first}+{name}+signed"] = signed(changed(pdf, change), "Seller")
    return files


def is_accepted(pdf: bytes) -> bool:
    return all(
        validation.validate_pdf_signature(signature, ValidationContext([VALID.signing_cert])).bottom_line
        for signature in PdfFileReader(io.BytesIO(pdf)).embedded_signatures
    )


def docai_verdicts(files: dict[str, bytes]) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        inputs = Path(folder, "in")
        inputs.mkdir()
        for name, pdf in files.items():
            (inputs / f"{name}.pdf").write_bytes(pdf)

        def docai(*words: str) -> str:
            command = ["node", str(COMMAND), *words, "--data-dir", f"{folder}/data"]
            return subprocess.run(command, check=True, capture_output=True, text=True).stdout

        docai("ingest", str(inputs), "--steps", "signature-recognition")
        rows = map(json.loads, docai("sql", "SELECT file_path, verdict FROM documents", "--json").splitlines())
        return {Path(row["file_path"]).stem: row["verdict"] for row in rows}


def main() -> None:
    # pyHanko logs each change that it refuses, with a stack trace.
    logging.disable()
    files = make_files()
    verdicts = docai_verdicts(files)
    agreed = 0
    for name, pdf in files.items():
        accepted = is_accepted(pdf)
        agrees = accepted == (verdicts[name] in ("signed", "partly-signed"))
        agreed += agrees
        print(f"{name:44}{'accepted' if accepted else 'refused':10}{verdicts[name]:15}{'' if agrees else 'differs'}")
    print(f"{agreed} of {len(files)} agree.")


if __name__ == "__main__":
    main()
