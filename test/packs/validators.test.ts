import { describe, expect, test } from "vitest";
import { VALIDATORS, type ValidatorName } from "../../src/detect/validators.js";

// The validators that read a value's context are tested through their rules, in samples.test.ts.
const VECTORS = {
  luhn: { valid: ["79927398713", "7992-7398-713", "18"], invalid: ["79927398710", "0", "none"] },
  "payment-card": {
    valid: ["4111 1111 1111 1111", "5555555555554444", "2223003122003222", "3782 822463 10005", "6011111111111117"],
    invalid: ["4111 1111 1111 1112", "1234567812345670", "79927398713", "411111111111116"],
  },
  iban: {
    valid: ["GB82 WEST 1234 5698 7654 32", "DE89370400440532013000", "no9386011117947"],
    invalid: ["GB83 WEST 1234 5698 7654 32", "DE8937040044053201300", "0001"],
  },
  ssn: {
    valid: ["536-90-4399", "536 90 4399", "536904399"],
    invalid: ["000-90-4399", "666-90-4399", "900-90-4399", "536-00-4399", "536-90-0000"],
  },
  "phone-number": {
    valid: ["+14155550132", "+49 30 901820"],
    invalid: ["+1415555", "+2024-01-15 10", "+3.14159265358"],
  },
  "national-phone-number": {
    valid: ["07700 900 966", "555-0138", "(030) 901820", "01.42.68.53.00"],
    invalid: ["901820", "2027-01-02", "02/01/2027", "3.14159265", "203.0.113.9", "10000000"],
  },
  "basic-credentials": { valid: ["Ym9iOndyZW4="], invalid: ["arithmetic", "Ym9iIHdyZW4="] },
  random: {
    valid: ["Qm7Zt2Lw9Xc4Vb8N", "3fa9c07e51d8b624", "q7z2lw4x5vb3nrkd", "QmZtLwXcVbNrKdHy"],
    invalid: ["getUserAccessToken", "sha256_hex_digest", "7305918264730591", "AAAAAAAAAAAAQm7Zt2"],
  },
  literal: {
    valid: ["wren5520x", "$up3r$ecret", "letmein"],
    invalid: ["$PW", "<your key>", "{{ pw }}", "****", "null"],
  },
  ipv4: { valid: ["203.0.113.9", "0.0.0.0", "255.255.255.255"], invalid: ["256.0.0.1", "1.2.3", "1.02.3.4"] },
  ipv6: {
    valid: ["2001:db8::1", "::", "::ffff:203.0.113.9", "2001:0DB8:0:0:0:0:0:1", "1:2:3:4:5:6:7::"],
    invalid: ["12:30:45", "1::2::3", "1:2:3:4:5:6:7:8:9", "1:2:3:4::5:6:7:8", "12345::1", ":::1", "::1.2.3.256"],
  },
};

function judge(name: ValidatorName, span: string) {
  const text = Buffer.from(`9 ${span}9`);
  return VALIDATORS[name](text, 2, text.length - 1);
}

describe.each(Object.keys(VECTORS) as ValidatorName[])("%s", (name) => {
  test.each(VECTORS[name].valid)("accepts %s", (span) => expect(judge(name, span)).toBe(true));
  test.each(VECTORS[name].invalid)("rejects %s", (span) => expect(judge(name, span)).toBe(false));
});
