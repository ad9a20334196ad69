import { isEmail, isNationalPhoneNumber, isPhoneNumber } from "./checksums/contact.js";
import { isIban } from "./checksums/iban.js";
import { isIpv4, isIpv4NotVersion } from "./checksums/ipv4.js";
import { isIpv6 } from "./checksums/ipv6.js";
import { isCardNotId, isLuhn, isPaymentCard } from "./checksums/payment-card.js";
import { isSsn } from "./checksums/ssn.js";
import { isBasicCredentials, isBearerToken, isLiteral, isRandomSpan, isWholeName } from "./credentials/token.js";
import type { Validator } from "./validator.js";

export type { Validator };

/** The checks that a rule may name as its `validator`. */
export const VALIDATORS = {
  luhn: isLuhn,
  "payment-card": isPaymentCard,
  "card-not-id": isCardNotId,
  iban: isIban,
  ssn: isSsn,
  ipv4: isIpv4,
  "ipv4-not-version": isIpv4NotVersion,
  ipv6: isIpv6,
  email: isEmail,
  "phone-number": isPhoneNumber,
  "national-phone-number": isNationalPhoneNumber,
  random: isRandomSpan,
  literal: isLiteral,
  "whole-name": isWholeName,
  "bearer-token": isBearerToken,
  "basic-credentials": isBasicCredentials,
} as const satisfies Record<string, Validator>;

export type ValidatorName = keyof typeof VALIDATORS;
