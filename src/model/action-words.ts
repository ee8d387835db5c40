/** The words of one language, separated by commas. Case, accents and the spaces within a phrase make no difference. */
export interface ActionWords {
  signOut: string;
  /** No page is named so. */
  commands: string;
  /** These also name pages, such as a blog's archive. It takes a record beside them, or a button, to make them commands. */
  ambiguous: string;
  /** The verb may follow its object, as in "Konto löschen". */
  isVerbLast?: true;
}

/** By language code. Addresses, the labels of links and the labels of controls are all judged by this table. */
export const ACTION_WORDS: Record<string, ActionWords> = {
  en: {
    signOut: 'log out, log off, sign out, sign off',
    commands:
      'delete, destroy, remove, purge, reset, revoke, cancel, terminate, deactivate, disable, disconnect, unlink, ' +
      'unpublish, unsubscribe, unfollow, approve, reject, impersonate, toggle, dismiss, discard, add to cart',
    ambiguous:
      'del, archive, unarchive, ban, unban, suspend, unsuspend, trash, untrash, spam, publish, restore, refund, resend, ' +
      'accept, decline, clear, empty, flush, wipe, close, reopen, activate, enable, duplicate, retry, restart, hide, ' +
      'buy, pay, purchase, checkout, submit, send, save, subscribe',
  },
  ar: {
    signOut: 'تسجيل الخروج, تسجيل خروج, خروج',
    commands: 'حذف, احذف, إزالة, إلغاء, تعطيل, تجاهل, رفض',
    ambiguous: 'أرشفة, نشر, استعادة, مسح, إغلاق, قبول, شراء, دفع, إرسال, حفظ',
  },
  cs: {
    signOut: 'odhlásit, odhlásit se, odhlášení',
    commands: 'smazat, odstranit, vymazat, odebrat, zrušit, deaktivovat, schválit, zamítnout',
    ambiguous: 'archivovat, publikovat, obnovit, zavřít, skrýt, koupit, zaplatit, odeslat, uložit',
  },
  de: {
    signOut: 'abmelden, abmeldung, ausloggen',
    commands:
      'löschen, entfernen, stornieren, kündigen, widerrufen, zurücksetzen, deaktivieren, abbestellen, verwerfen, ' +
      'genehmigen, ablehnen',
    ambiguous:
      'archivieren, veröffentlichen, wiederherstellen, leeren, schließen, ausblenden, abbrechen, aktivieren, sperren, ' +
      'kaufen, bezahlen, bestellen, senden, absenden, speichern',
    isVerbLast: true,
  },
  es: {
    signOut: 'cerrar sesión, cerrar la sesión, salir, desconectarse',
    commands:
      'eliminar, borrar, quitar, suprimir, cancelar, anular, revocar, desactivar, descartar, aprobar, rechazar, darse de baja',
    ambiguous:
      'archivar, publicar, restaurar, vaciar, cerrar, ocultar, aceptar, activar, comprar, pagar, enviar, guardar',
  },
  fa: {
    signOut: 'خروج, خروج از حساب',
    commands: 'حذف, لغو, پاک کردن, غیرفعال کردن',
    ambiguous: 'بایگانی, انتشار, بازیابی, بستن, تایید, خرید, پرداخت, ارسال, ذخیره',
  },
  fr: {
    signOut: 'déconnexion, se déconnecter, déconnecter, me déconnecter',
    commands:
      'supprimer, effacer, retirer, annuler, résilier, révoquer, réinitialiser, désactiver, ignorer, approuver, rejeter, se désabonner',
    ambiguous:
      'archiver, publier, restaurer, vider, fermer, masquer, accepter, refuser, activer, acheter, payer, envoyer, enregistrer',
  },
  hi: {
    signOut: 'लॉग आउट, साइन आउट',
    commands: 'हटाएं, हटाएँ, मिटाएं, रद्द करें, खारिज करें',
    ambiguous: 'प्रकाशित करें, बंद करें, खरीदें, भुगतान करें, भेजें, सहेजें',
    isVerbLast: true,
  },
  id: {
    signOut: 'keluar, log keluar',
    commands: 'hapus, batalkan, cabut, nonaktifkan, abaikan, setujui, tolak',
    ambiguous: 'arsipkan, terbitkan, pulihkan, kosongkan, tutup, batal, beli, bayar, kirim, simpan',
  },
  it: {
    signOut: 'esci, disconnetti, disconnettiti, disconnessione',
    commands: 'elimina, cancella, rimuovi, annulla, revoca, disattiva, ignora, approva, rifiuta, disiscriviti',
    ambiguous: 'archivia, pubblica, ripristina, svuota, chiudi, nascondi, accetta, acquista, paga, invia, salva',
  },
  ja: {
    signOut: 'ログアウト, サインアウト, ログオフ',
    commands: '削除, 削除する, 消去, 取り消し, 取り消す, キャンセル, 解約, 退会, 無効化, 却下, リセット',
    ambiguous: 'アーカイブ, 公開, 復元, 承認, 閉じる, 非表示, 購入, 購入する, 支払う, 送信, 保存',
    isVerbLast: true,
  },
  ko: {
    signOut: '로그아웃',
    commands: '삭제, 삭제하기, 제거, 취소, 해지, 탈퇴, 비활성화, 거부, 초기화',
    ambiguous: '보관, 게시, 복원, 승인, 닫기, 숨기기, 구매, 결제, 보내기, 제출, 저장',
    isVerbLast: true,
  },
  nl: {
    signOut: 'uitloggen, afmelden, log uit',
    commands:
      'verwijderen, verwijder, wissen, annuleren, opzeggen, intrekken, deactiveren, uitschrijven, negeren, goedkeuren, afwijzen',
    ambiguous: 'archiveren, publiceren, herstellen, legen, sluiten, verbergen, kopen, betalen, verzenden, opslaan',
    isVerbLast: true,
  },
  pl: {
    signOut: 'wyloguj, wyloguj się, wylogowanie',
    commands: 'usuń, skasuj, anuluj, dezaktywuj, odrzuć, zatwierdź, zresetuj, wypisz się',
    ambiguous: 'archiwizuj, opublikuj, przywróć, wyczyść, zamknij, ukryj, kup, zapłać, wyślij, zapisz',
  },
  pt: {
    signOut: 'sair, terminar sessão, encerrar sessão, desconectar, deslogar',
    commands: 'excluir, apagar, remover, eliminar, deletar, cancelar, revogar, desativar, dispensar, aprovar, rejeitar',
    ambiguous: 'arquivar, publicar, restaurar, limpar, fechar, aceitar, comprar, pagar, enviar, salvar',
  },
  ru: {
    signOut: 'выйти, выход, vyhod, vyjti',
    commands: 'удалить, отменить, отозвать, сбросить, отключить, отписаться, одобрить, отклонить, udalit',
    ambiguous:
      'архивировать, опубликовать, восстановить, очистить, закрыть, скрыть, купить, оплатить, отправить, сохранить',
  },
  sv: {
    signOut: 'logga ut, utloggning',
    commands: 'radera, ta bort, avbryt, avboka, återkalla, inaktivera, avfärda, godkänn, avvisa',
    ambiguous: 'arkivera, publicera, återställ, rensa, stäng, dölj, köp, betala, skicka, spara',
  },
  th: {
    signOut: 'ออกจากระบบ',
    commands: 'ลบ, ยกเลิก, ปิดใช้งาน, ปฏิเสธ',
    ambiguous: 'เผยแพร่, กู้คืน, อนุมัติ, ซ่อน, ซื้อ, ชำระเงิน, บันทึก',
  },
  tr: {
    signOut: 'çıkış, çıkış yap, oturumu kapat',
    commands: 'sil, kaldır, iptal et, sıfırla, devre dışı bırak, yoksay, onayla, reddet',
    ambiguous: 'iptal, arşivle, yayınla, geri yükle, temizle, kapat, gizle, satın al, gönder, kaydet',
    isVerbLast: true,
  },
  uk: {
    signOut: 'вийти, вихід',
    commands: 'видалити, вилучити, скасувати, скинути, вимкнути, відписатися, схвалити, відхилити',
    ambiguous:
      'архівувати, опублікувати, відновити, очистити, закрити, приховати, купити, сплатити, надіслати, зберегти',
  },
  vi: {
    signOut: 'đăng xuất, thoát',
    commands: 'xóa, gỡ bỏ, hủy bỏ, vô hiệu hóa, bỏ qua, phê duyệt, từ chối',
    ambiguous: 'hủy, lưu trữ, xuất bản, khôi phục, mua, thanh toán, gửi đi, lưu lại',
  },
  zh: {
    signOut: '退出, 退出登录, 退出登錄, 登出, 注销, 註銷',
    commands: '删除, 刪除, 移除, 取消, 撤销, 撤銷, 重置, 停用, 禁用, 退订, 退訂, 忽略, 拒绝, 拒絕',
    ambiguous:
      '归档, 封存, 发布, 發布, 恢复, 清空, 关闭, 關閉, 隐藏, 批准, 购买, 購買, 支付, 提交, 发送, 送出, 保存, 儲存',
  },
};
