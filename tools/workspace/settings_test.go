package workspace

import (
	"strings"
	"testing"
)

func TestCredentialsInSettingsAreMasked(t *testing.T) {
	w, _ := open(t, newProject(t, files{
		"config.yaml": "db:\n  host: db.internal\n  password: yaml:pass=1 # rotate\n  url: pg://me:url-pass-2@db/shop\nsort_key: created_at\n" +
			"api_keys:\n- listed-key-3\nprivate_key: |\n  block-line-4\nflow: {token: flow-token-5, user: shop-admin}\ntoken_url: https://sso/token\n" +
			"secret: ${SHOP_SECRET}\n",
		"app/site.toml": "[mail]\nsmtp_password = 'toml-pass-6'\nname = \"the-shop\"\n",
		"setup.ini":     "[aws]\nsecret_access_key = ini/key+7\n",
		"deploy.json":   `{"region":"eu-west-1","clientSecret":"json-secret-8","nested":{"signingKey":"json-key-9"},"js-tokens":"^4.10.0"}`,
		"local_settings.py": "SECRET_KEY = 'py=secret:10'\nAUTH_USER_MODEL = 'shop.Customer'\nAPI_TOKEN: str = os.getenv('API_TOKEN', 'py-default-11')\n" +
			"DATABASES = {'NAME': 'shop_main', 'PASSWORD': 'py-dict-12'}\nSTRIPE_KEY = (\n    'py-wrapped-13'\n)\nPASSWORD = read_password()\n" +
			"CONFIG['SECRET'] = 'py-item-14'\nMAILER = 'sk-abcdefghijklmnop15'\n",
		"lexer.py": "END_TOKEN = 'end-of-input'\n",
	}), Rules{})
	for secret := range strings.FieldsSeq(`yaml:pass=1 url-pass-2 listed-key-3 block-line-4 flow-token-5 toml-pass-6 ini/key+7 json-secret-8
		json-key-9 py=secret:10 py-default-11 py-dict-12 py-wrapped-13 py-item-14 sk-abcdefghijklmnop15`) {
		equal(t, w.Redact("got '"+secret+"'."), "got '[redacted]'.")
	}
	const harmless = "db.internal created_at shop-admin https://sso/token ${SHOP_SECRET} the-shop eu-west-1 ^4.10.0 shop.Customer API_TOKEN shop_main read_password() end-of-input"
	equal(t, w.Redact(harmless), harmless)
}
